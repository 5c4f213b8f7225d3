// Puts the browser's build into one HTML file: node make_page.js OUTPUT RUNTIME.js PROGRAM.wasm LICENCE...
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const [output, runtime, program, ...licences] = process.argv.slice(2);

/** @param {string} path from the project's root */
const sourceFile = (path) => readFileSync(new URL(`../${path}`, import.meta.url));
/** @param {string} name */
const pageFile = (name) => sourceFile(`src/platform/web/${name}`).toString();
/** @param {string} text */
const inScript = (text) => text.replace(/<(\/script|!--)/gi, "<\\$1");

/** @type {Record<string, string>} */
const parts = {
  ICON: sourceFile("assets/icon/taut.svg").toString("base64"),
  LICENCES: inScript(licences.map((file) => readFileSync(file, "utf8")).join("\n\n")),
  PROGRAM: gzipSync(readFileSync(program), { level: 9 }).toString("base64"),
  RUNTIME: inScript(readFileSync(runtime, "utf8")),
  // A page that opens from the disk cannot import, so the modules become one.
  PAGE: inScript(["input.js", "storage.js", "page.js"].map(pageFile).join("\n").replace(/^import .*$/gm, "")),
};
writeFileSync(output, pageFile("page.html").replace(/@([A-Z]+)@/g, (_, name) => parts[name]));
