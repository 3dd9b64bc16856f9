// Keyboard, mouse, touch and gamepads, gathered so that no tap is too short to be seen.

const [LEFT, RIGHT, UP, DOWN, O, X, PAUSE] = [1, 2, 4, 8, 16, 32, 64];

/** For each player, the keys of each button, by position. */
const PLAYER_KEYS = [
  ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "KeyZ KeyC KeyN", "KeyX KeyV KeyM", "Enter KeyP"],
  ["KeyS", "KeyF", "KeyE", "KeyD", "ShiftLeft", "Tab KeyW KeyQ KeyA"],
].map((buttons) => buttons.map((keys) => keys.split(" ")));

/** In the browser's standard layout. */
const GAMEPAD_BUTTONS = [[14], [15], [12], [13], [0, 3], [1, 2], [9]];

/** @type {[number, string][]} Runs of keys whose USB scancodes follow one another. */
const SCANCODE_RUNS = [
  [4, "ABCDEFGHIJKLMNOPQRSTUVWXYZ".replace(/./g, "Key$& ") + "1234567890".replace(/./g, "Digit$& ").trim()],
  [40, "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash"],
  [51, "Semicolon Quote Backquote Comma Period Slash CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"],
  [73, "Insert Home PageUp Delete End PageDown ArrowRight ArrowLeft ArrowDown ArrowUp"],
  [224, "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight"],
];
const SCANCODES = new Map(
  SCANCODE_RUNS.flatMap(([first, keys]) => keys.split(" ").map((key, index) => [key, first + index])),
);

/** @type {Record<string, string | undefined>} */
const CONTROL_CODES = { Backspace: "\b", Tab: "\t", Enter: "\r" };

/**
 * @param {number} x from -1 to 1
 * @param {number} y likewise
 * @param {number} least how far counts
 */
function directions(x, y, least) {
  return (x < -least ? LEFT : x > least ? RIGHT : 0) | (y < -least ? UP : y > least ? DOWN : 0);
}

/**
 * @param {PointerEvent} event
 * @param {Element} target
 * @returns {[number, number]} from 0 to 1 across and down it
 */
function placeIn(event, target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

class Controls {
  /** @type {Set<string>} */
  keys = new Set();
  /** @type {Map<number, number>} The buttons under each finger. */
  fingers = new Map();
  mouse = { x: 0, y: 0, buttons: 0 };
  sinceTick = Controls.nothing();

  static nothing() {
    return { keys: /** @type {string[]} */ ([]), buttons: 0, clicks: 0, wheel: 0, across: 0, down: 0, typed: "", pasted: "" };
  }

  /** @param {() => boolean} isPlaying */
  constructor(isPlaying) {
    addEventListener("keydown", (event) => isPlaying() && this.press(event));
    addEventListener("keyup", (event) => this.keys.delete(event.code));
    addEventListener("blur", () => this.keys.clear());
    addEventListener("paste", (event) => (this.sinceTick.pasted = event.clipboardData?.getData("text") ?? ""));
    this.followMouse(element("screen"));
    this.followFingers(element("pad"), (x, y) => directions(2 * x - 1, 2 * y - 1, 0.3));
    // A thumb between the two presses both.
    this.followFingers(element("buttons"), (x) => (x < 0.55 ? O : 0) | (x > 0.45 ? X : 0));
    element("pause").addEventListener("click", () => (this.sinceTick.buttons |= PAUSE));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    this.keys.add(event.code);
    this.sinceTick.keys.push(event.code);
    const isForBrowser = event.ctrlKey || event.metaKey || event.altKey || /^F\d|Escape/.test(event.code);
    if (isForBrowser) return;
    event.preventDefault();
    this.sinceTick.typed += CONTROL_CODES[event.key] ?? (event.key.length === 1 ? event.key : "");
  }

  /** @param {HTMLElement} screen */
  followMouse(screen) {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.type === "pointerdown") screen.setPointerCapture(event.pointerId);
      const [x, y] = placeIn(event, screen).map((share) => Math.floor(share * 128));
      this.mouse = { x, y, buttons: event.buttons & 7 };
      this.sinceTick.clicks |= this.mouse.buttons;
      this.sinceTick.across += event.movementX;
      this.sinceTick.down += event.movementY;
    };
    screen.onpointerdown = screen.onpointermove = screen.onpointerup = screen.onpointercancel = follow;
    screen.onwheel = (event) => (this.sinceTick.wheel = -Math.sign(event.deltaY));
    screen.oncontextmenu = (event) => event.preventDefault();
  }

  /**
   * @param {HTMLElement} control
   * @param {(x: number, y: number) => number} buttonsAt
   */
  followFingers(control, buttonsAt) {
    control.onpointerdown = control.onpointermove = (event) => {
      if (!event.buttons) return;
      const buttons = buttonsAt(...placeIn(event, control));
      control.setPointerCapture(event.pointerId);
      this.fingers.set(event.pointerId, buttons);
      this.sinceTick.buttons |= buttons;
    };
    control.onlostpointercapture = (event) => this.fingers.delete(event.pointerId);
    control.oncontextmenu = (event) => event.preventDefault();
  }

  /** @param {Machine} machine */
  tick(machine) {
    const since = this.sinceTick;
    this.sinceTick = Controls.nothing();
    const isDown = (/** @type {string} */ key) => this.keys.has(key) || since.keys.includes(key);
    const players = new Uint8Array(8);
    players[0] = [...this.fingers.values()].reduce((all, buttons) => all | buttons, since.buttons);
    PLAYER_KEYS.forEach((buttons, player) =>
      buttons.forEach((keys, bit) => (players[player] |= Number(keys.some(isDown)) << bit)),
    );
    const gamepads = connectedGamepads();
    gamepads.forEach((pad, player) => {
      players[player] |= directions(pad.axes[0] ?? 0, pad.axes[1] ?? 0, 0.5);
      GAMEPAD_BUTTONS.forEach((numbers, bit) => {
        players[player] |= Number(numbers.some((number) => pad.buttons[number]?.pressed)) << bit;
      });
    });

    SCANCODES.forEach((scancode, key) => machine.exports.set_key(scancode, Number(isDown(key))));
    const { x, y, buttons } = this.mouse;
    machine.exports.set_mouse(x, y, buttons | since.clicks, since.wheel, since.across, since.down);
    if (since.typed) machine.send("type", since.typed);
    if (since.pasted) machine.send("paste", since.pasted);
    machine.exports.tick(new DataView(players.buffer).getBigUint64(0, true), gamepads.length);
  }
}

function connectedGamepads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null).slice(0, 8);
  } catch {
    // The page around this one does not allow them.
    return [];
  }
}
