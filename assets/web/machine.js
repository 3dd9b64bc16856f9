// The console, compiled to WebAssembly. src/web/exports.rs says what each export does.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} note
 * @property {() => void} send_note
 * @property {() => number} next_note
 * @property {(seed: number) => void} start
 * @property {(scancode: number, isHeld: number) => void} set_key
 * @property {(x: number, y: number, buttons: number, wheel: number, across: number, down: number) => void} set_mouse
 * @property {(buttons: bigint, gamepads: number) => void} tick
 * @property {() => number} rgba
 * @property {() => number} samples
 * @property {() => number} sample_count
 */

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id of a block of gzipped base64 */
function unpack(id) {
  const bytes = Uint8Array.from(atob(element(id).textContent ?? ""), (it) => it.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

class Machine {
  /** With the page's carts in it, and not yet started. */
  static async load() {
    const { instance } = await WebAssembly.instantiate(await unpack("player").arrayBuffer());
    const machine = new Machine(/** @type {Exports} */ (instance.exports));
    /** @type {[string, string][]} */
    const carts = await unpack("carts").json();
    for (const [name, text] of carts) machine.send(`cart ${name}`, text);
    return machine;
  }

  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  /**
   * @param {string} subject
   * @param {string} body
   */
  send(subject, body) {
    const bytes = new TextEncoder().encode(`${subject}\n${body}`);
    const address = this.exports.note(bytes.length);
    new Uint8Array(this.exports.memory.buffer).set(bytes, address);
    this.exports.send_note();
  }

  /** @returns {Generator<[string, string]>} each one's subject and body */
  *notes() {
    for (let length; (length = this.exports.next_note()); ) {
      const address = this.exports.note(length);
      const note = new TextDecoder().decode(new Uint8Array(this.exports.memory.buffer, address, length));
      const end = note.indexOf("\n");
      yield [note.slice(0, end), note.slice(end + 1)];
    }
  }

  picture() {
    const address = this.exports.rgba();
    return new ImageData(new Uint8ClampedArray(this.exports.memory.buffer, address, 128 * 128 * 4), 128);
  }

  samples() {
    return new Int16Array(this.exports.memory.buffer, this.exports.samples(), this.exports.sample_count());
  }
}
