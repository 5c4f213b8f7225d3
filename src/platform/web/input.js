// Turns the page's keys, mouse and fingers into the events of app/shell/window.hpp.

const [MOVE, BUTTON, SCROLL, KEY, CHARACTER, FOCUS] = [0, 1, 2, 3, 4, 5];
const [LEFT, RIGHT, MIDDLE] = [0, 1, 2];
const NOWHERE = -3.4e38;

/** GLFW's code for each key that is not a letter, a digit or a function key.
 * @type {Record<string, number>} */
const KEY_CODES = {
  Space: 32, Quote: 39, Comma: 44, Minus: 45, Period: 46, Slash: 47, Semicolon: 59, Equal: 61,
  BracketLeft: 91, Backslash: 92, BracketRight: 93, Backquote: 96, Escape: 256, Enter: 257,
  NumpadEnter: 257, Tab: 258, Backspace: 259, Delete: 261, ArrowRight: 262, ArrowLeft: 263,
  ArrowDown: 264, ArrowUp: 265, PageUp: 266, PageDown: 267, Home: 268, End: 269, ShiftLeft: 340,
  ControlLeft: 341, AltLeft: 342, MetaLeft: 341, ShiftRight: 344, ControlRight: 345, AltRight: 346,
  MetaRight: 345,
};

/** @param {KeyboardEvent} event @returns {number | undefined} */
function keyCode(event) {
  const name = event.code || event.key; // a keyboard on the screen has no positions
  if (/^(Key[A-Z]|Digit\d)$/.test(name)) return name.charCodeAt(name.length - 1);
  return /^F\d\d?$/.test(name) ? 289 + Number(name.slice(1)) : KEY_CODES[name];
}

export class Input {
  /** Each is a type, x, y, a code, a scancode, an action and modifiers. @type {number[][]} */
  events = [];
  /** Where the scene is drawn: x, y, width and height. */
  stage = [0, 0, 0, 0];
  /** @type {Map<number, {x: number, y: number}>} */
  #fingers = new Map();
  /** The button that the fingers hold, which is "none" once they have begun to lift.
   * @type {number | "undecided" | "scroll" | "none"} */
  #gesture = "none";
  #start = { x: 0, y: 0, spread: 0 };
  #buttons = 0;
  #field;

  /** @param {HTMLCanvasElement} canvas @param {HTMLInputElement} field unseen; it receives text */
  constructor(canvas, field) {
    this.#field = field;
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"])) {
      canvas.addEventListener(type, (event) => {
        if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        if (event.pointerType === "touch") this.#touch(event);
        else this.#mouse(event);
      });
    }
    // A press would take the focus from the text field.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      window.focus();
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
      this.#push(SCROLL, -event.deltaX / notch, -event.deltaY / notch);
    }, { passive: false });
    addEventListener("keydown", (event) => this.#key(event, event.repeat ? 2 : 1));
    addEventListener("keyup", (event) => this.#key(event, 0));
    addEventListener("blur", () => this.#push(FOCUS));
    addEventListener("focus", () => this.#push(FOCUS, 0, 0, 1));
    field.addEventListener("compositionend", () => this.#takeText());
    field.addEventListener("input", (event) => {
      if (!(event instanceof InputEvent && event.isComposing)) this.#takeText();
    });
  }

  /** Focusing the field brings up a keyboard on a touch screen. @param {boolean} typing */
  setTyping(typing) {
    if (typing === (document.activeElement === this.#field)) return;
    if (typing) this.#field.focus();
    else this.#field.blur();
  }

  /** @param {number} type */
  #push(type, x = 0, y = 0, code = 0, scancode = 0, action = 0, modifiers = 0) {
    this.events.push([type, x, y, code, scancode, action, modifiers]);
  }

  /** @param {number} button @param {boolean} down */
  #setButton(button, down) {
    if (down === Boolean(this.#buttons & (1 << button))) return;
    this.#buttons ^= 1 << button;
    this.#push(BUTTON, 0, 0, button, 0, Number(down));
  }

  #takeText() {
    for (const letter of this.#field.value) this.#push(CHARACTER, 0, 0, letter.codePointAt(0));
    this.#field.value = "";
  }

  /** @param {KeyboardEvent} event @param {number} action */
  #key(event, action) {
    const code = keyCode(event);
    if (code === undefined) return;
    const altGraph = event.getModifierState("AltGraph");
    const control = (event.ctrlKey || event.metaKey) && !altGraph;
    // The browser keeps its reload, its address bar and its full screen.
    if (action > 0 && ((control && /^[rl]$/i.test(event.key)) || event.key === "F11")) return;
    const labelled = /^[a-z]$/i.test(event.key) || (!event.shiftKey && /^[!-~]$/.test(event.key));
    const modifiers = Number(event.shiftKey) | (Number(control) << 1) | (Number(event.altKey && !altGraph) << 2);
    this.#push(KEY, 0, 0, code, labelled ? event.key.charCodeAt(0) : 0, action, modifiers);
    const entersText = code < KEY_CODES.Escape && (!control || event.key === "v");
    if (!entersText || document.activeElement !== this.#field) event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #mouse(event) {
    if (event.type === "pointerleave") this.#push(MOVE, NOWHERE, NOWHERE);
    else this.#push(MOVE, event.clientX, event.clientY);
    for (const button of [LEFT, RIGHT, MIDDLE]) this.#setButton(button, Boolean(event.buttons & (1 << button)));
  }

  /** The middle of the fingers, and their mean distance from it. */
  #hand() {
    const fingers = [...this.#fingers.values()];
    /** @param {(finger: {x: number, y: number}) => number} of */
    const mean = (of) => fingers.reduce((sum, finger) => sum + of(finger), 0) / fingers.length;
    const [x, y] = [mean((finger) => finger.x), mean((finger) => finger.y)];
    return { x, y, spread: mean((finger) => Math.hypot(finger.x - x, finger.y - y)) };
  }

  #letGo() {
    for (const button of [LEFT, RIGHT, MIDDLE]) this.#setButton(button, false);
    this.#gesture = "none";
  }

  /** The fingers press only once they move or lift, since another may yet join them. */
  #decide() {
    const [left, top, width, height] = this.stage;
    const { x, y } = this.#start;
    const onStage = x >= left && x < left + width && y >= top && y < top + height;
    const count = Math.min(this.#fingers.size, 3);
    this.#gesture = count === 1 || onStage ? [LEFT, RIGHT, MIDDLE][count - 1] : "scroll";
    if (this.#gesture !== "scroll") this.#setButton(this.#gesture, true);
  }

  /** One finger is the left button. On the stage, two orbit and zoom, and three pan; elsewhere they
   * scroll. @param {PointerEvent} event */
  #touch(event) {
    if (event.type === "pointerdown") {
      this.#letGo();
      this.#fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      this.#gesture = "undecided";
      this.#start = this.#hand();
      this.#push(MOVE, this.#start.x, this.#start.y);
    } else if (event.type === "pointermove" && this.#fingers.has(event.pointerId)) {
      const before = this.#hand();
      this.#fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      const { x, y, spread } = this.#hand();
      const travel = Math.hypot(x - this.#start.x, y - this.#start.y, spread - this.#start.spread);
      if (this.#gesture === "undecided" && travel > 6) this.#decide();
      if (this.#gesture === "scroll") this.#push(SCROLL, 0, (y - before.y) / 80);
      if (typeof this.#gesture !== "number") return;
      this.#push(MOVE, x, y);
      // A notch of the wheel brings the camera to 0.88 of its distance.
      if (this.#gesture === RIGHT) this.#push(SCROLL, 0, Math.log((before.spread + 1) / (spread + 1)) / Math.log(0.88));
    } else if (event.type === "pointerup" || event.type === "pointercancel") {
      if (this.#gesture === "undecided" && event.type === "pointerup") this.#decide();
      this.#letGo();
      this.#fingers.delete(event.pointerId);
      if (this.#fingers.size === 0) this.#push(MOVE, NOWHERE, NOWHERE);
    }
  }
}
