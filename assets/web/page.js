// Runs the machine by real time, and joins it to the page's screen, speaker and storage.

const TICK_MS = 1000 / 60;
/** After a longer stall the game goes on from now, instead of racing to catch up. */
const LONGEST_CATCH_UP_MS = 100;
const SAMPLE_RATE = 22050;
/** How far ahead of the speaker to keep, in samples. */
const [USUAL_LEAD, LONGEST_LEAD] = [1323, 4410];

class Speaker {
  /** At the console's own rate, so that one tick's sound joins the next without a click. */
  context = new AudioContext({ sampleRate: SAMPLE_RATE });
  nextSample = 0;

  /** @param {Int16Array} samples */
  play(samples) {
    const now = Math.ceil(this.context.currentTime * SAMPLE_RATE);
    if (this.nextSample < now) this.nextSample = now + USUAL_LEAD;
    if (!samples.length || this.nextSample > now + LONGEST_LEAD) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.start(this.nextSample / SAMPLE_RATE);
    this.nextSample += samples.length;
  }
}

/** Save data goes by its id, as on the desktop. Stored carts go by edition, so an update shows. */
const KEPT = { save: "cartwright/", rom: `cartwright/${element("carts").dataset.edition}/` };

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    element("name").textContent = "This browser will not keep your progress.";
    console.warn(error);
  }
}

/** @param {Machine} machine */
function recall(machine) {
  withStorage((storage) => {
    for (const [key, digits] of Object.entries(storage)) {
      for (const [kind, prefix] of Object.entries(KEPT)) {
        if (key.startsWith(`${prefix}${kind}/`)) machine.send(`kept ${key.slice(prefix.length)}`, digits);
      }
    }
  });
}

/** In UTC, then local. */
function dates() {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60000);
  return [now, local].flatMap((date) => date.toISOString().split(/\D/, 6)).join(" ");
}

/** @param {string} message */
function showCover(message) {
  element("message").textContent = message;
  element("message").hidden = !message;
  element("cover").hidden = false;
}

/** @param {Machine} machine */
function actOnNotes(machine) {
  for (const [subject, body] of machine.notes()) {
    if (subject === "print") console.log(body);
    if (subject === "title") document.title = body;
    if (subject === "over") showCover(body);
    if (subject === "copy") navigator.clipboard?.writeText(body).catch(console.warn);
    if (subject.startsWith("keep ")) {
      const key = subject.slice("keep ".length);
      withStorage((storage) => storage.setItem((key.startsWith("rom/") ? KEPT.rom : KEPT.save) + key, body));
    }
  }
}

const isPlaying = () => Boolean(element("cover").hidden);
const isMuted = () => element("mute").getAttribute("aria-pressed") === "true";
const controls = new Controls(isPlaying);
/** @type {Speaker | undefined} A browser allows sound only after a click or a key. */
let speaker;

async function play() {
  element("cover").hidden = true;
  speaker ??= new Speaker();
  const machine = await Machine.load();
  const canvas = /** @type {HTMLCanvasElement} */ (element("screen")).getContext("2d");
  recall(machine);
  machine.exports.start(Math.random() * 2 ** 32);
  let due = -Infinity;
  while (isPlaying()) {
    const now = await new Promise(requestAnimationFrame);
    // Ticks fall between frames, so that jitter does not give a frame none and the next two.
    if (now > due + LONGEST_CATCH_UP_MS) due = now - TICK_MS / 2;
    machine.send("date", dates());
    for (; due <= now; due += TICK_MS) {
      controls.tick(machine);
      if (!isMuted()) speaker.play(machine.samples());
    }
    canvas?.putImageData(machine.picture(), 0, 0);
    actOnNotes(machine);
  }
}

/** Gives each of the console's pixels a whole number of the display's, unless that wastes much. */
function fitScreen() {
  const { width, height } = element("stage").getBoundingClientRect();
  const room = Math.min(width, height);
  const crisp = (Math.floor((room * devicePixelRatio) / 128) * 128) / devicePixelRatio;
  document.body.style.setProperty("--side", `${crisp > room * 0.85 ? crisp : room}px`);
}

new ResizeObserver(fitScreen).observe(element("stage"));
element("cover").onclick = () => play().catch((error) => showCover(String(error)));
element("mute").onclick = () => element("mute").setAttribute("aria-pressed", String(!isMuted()));
element("fullscreen").hidden = !document.fullscreenEnabled;
element("fullscreen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
