// Starts the program, and serves its calls from host.cpp and canvas.cpp.
import { Input } from "./input.js";
import { FileStore, createFile } from "./storage.js";

const source = `<!doctype html>\n${document.documentElement.outerHTML}`; // before anything changes it
const HOME = "/home/web_user";
const WORKING_FOLDER = `${HOME}/Scenes`;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));

const holdsScene = element("files").textContent !== "[]";

/** @param {unknown} text */
function showMessage(text) {
  element("message").textContent = String(text);
  element("message").hidden = false;
}

/** @param {string} text */
function fromHexadecimal(text) {
  return new Uint8Array(text.length / 2).map((_, i) => parseInt(text.substring(2 * i, 2 * i + 2), 16));
}

async function unpackProgram() {
  const text = atob(element("program").textContent ?? "");
  const packed = new Blob([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

class Page {
  source = source;
  /** The paths of files that the program has yet to open. @type {string[]} */
  uploads = [];
  #input = new Input(canvas, /** @type {HTMLInputElement} */ (element("typing")));
  events = this.#input.events;
  #files;
  #store;
  #warned = false;

  /** @param {typeof FS} files @param {FileStore} store */
  constructor(files, store) {
    this.#files = files;
    this.#store = store;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#upload([...(event.dataTransfer?.files ?? [])]);
    });
    addEventListener("pagehide", () => this.#save());
    setInterval(() => this.#save(), 200);
  }

  #save() {
    this.#store.save((cause) => {
      if (!this.#warned) showMessage(`A reload would lose unsaved work: ${cause}. Click to go on.`);
      this.#warned = true;
    });
  }

  /** Opens the scene among the files, or else the model; the rest are what that names. They get a new
   * folder if they would replace a file, which another object may use.
   * @param {File[]} chosen */
  async #upload(chosen) {
    let folder = WORKING_FOLDER;
    const taken = () => chosen.some((file) => this.#files.analyzePath(`${folder}/${file.name}`).exists);
    for (let copy = 2; taken(); ++copy) folder = `${WORKING_FOLDER}/${copy}`;
    for (const file of chosen) createFile(this.#files, `${folder}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    const main = [/\.jsonc?$/i, /\.(obj|gltf|glb|stl)$/i, /./].flatMap((kind) => chosen.filter((file) => kind.test(file.name)))[0];
    if (main) this.uploads.push(`${folder}/${main.name}`);
  }

  askForUpload() {
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    picker.addEventListener("change", () => this.#upload([...(picker.files ?? [])]));
    picker.click();
  }

  /** @param {string} path */
  download(path) {
    const href = URL.createObjectURL(new Blob([this.#files.readFile(path).slice()]));
    Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (/\/(Pictures|Documents)\/taut-[^/]*$/.test(path) && !this.#store.keeps(path)) this.#files.unlink(path);
  }

  /** @param {string} path */
  tryLock(path) {
    return this.#store.tryLock(path);
  }

  fit() {
    const { width, height } = canvas.getBoundingClientRect();
    const wanted = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width === wanted.width && canvas.height === wanted.height) return false;
    Object.assign(canvas, wanted);
    return true;
  }

  /** A shared page keeps its own. @param {string} title */
  setTitle(title) {
    if (document.title !== title && !holdsScene) document.title = title;
  }

  /** A browser grants it only just after a click or a key. @param {number} on */
  setFullScreen(on) {
    if (on && navigator.userActivation?.isActive) document.documentElement.requestFullscreen?.().catch(() => {});
    if (!on && document.fullscreenElement) document.exitFullscreen();
  }

  /** @param {string} text */
  copy(text) {
    navigator.clipboard?.writeText(text);
  }

  /** @param {string} cursor @param {number} typing @param {number[]} stage */
  describeFrame(cursor, typing, ...stage) {
    canvas.style.cursor = cursor;
    this.#input.setTyping(Boolean(typing));
    this.#input.stage = stage;
  }

  end() {
    this.#save();
    showMessage("Taut has ended. Reload the page to start it again.");
  }
}

/** Unpacks the scene that the page holds, or takes a preset's name from after the address's #.
 * @param {typeof FS} files */
function sceneArguments(files) {
  let path = "";
  for (const [name, bytes] of JSON.parse(element("files").textContent ?? "[]")) {
    path = `/shared/${new TextDecoder().decode(fromHexadecimal(name))}`;
    createFile(files, path, fromHexadecimal(bytes));
  }
  if (path) return [path, "--present"];
  return /^#[a-z][a-z0-9-]*$/.test(location.hash) ? [location.hash.slice(1)] : [];
}

async function start() {
  /** @type {TautOptions} */
  const options = globalThis.tautOptions ?? {};
  const program = await createTaut({
    wasmBinary: await unpackProgram(),
    print: options.print,
    printErr: options.printErr ?? showMessage,
    preRun: [(module) => Object.assign(module.ENV, { HOME }, options.environment)],
  });
  const store = new FileStore(program.FS, [`${HOME}/.config`, `${HOME}/.local`, WORKING_FOLDER]);
  await store.load().catch(() => {}); // saving reports it
  for (const folder of ["Pictures", "Documents"]) program.FS.mkdirTree(`${HOME}/${folder}`);
  program.FS.chdir(WORKING_FOLDER);
  program.page = new Page(program.FS, store);
  element("message").hidden = true;
  program.callMain(options.arguments ?? sceneArguments(program.FS));
  globalThis.taut = program;
}

element("message").addEventListener("click", () => (element("message").hidden = true));
addEventListener("error", (event) => showMessage(`Taut has stopped: ${event.message}\nReload the page to recover your work.`));
canvas.addEventListener("webglcontextlost", () => showMessage("The graphics were reset. Reload the page to recover your work."));
start().catch((error) => showMessage(`Taut cannot start: ${error}`));
