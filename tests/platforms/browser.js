// Opens pages in the Chromium that is on the PATH.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

import { root } from "./support.js";

export const player = join(root, "build/taut-web.html");

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}

// Returns a function that runs a command of the program in the page, and gives its JSON summary.
export async function commandLine(browser) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    globalThis.lines = [];
    globalThis.tautOptions = { arguments: ["--version"], print: (line) => globalThis.lines.push(line), printErr() {} };
  });
  await page.goto(pathToFileURL(player).href);
  await page.waitForFunction(() => globalThis.taut);
  return (...words) => page.evaluate((words) => {
    globalThis.lines.length = 0;
    globalThis.taut.callMain(words);
    return JSON.parse(globalThis.lines.join("\n"));
  }, words);
}
