// Prints the time of some presets in the browser, over that of the native program on one thread.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { commandLine, launchBrowser } from "./browser.js";
import { build } from "./support.js";

const browser = await launchBrowser();
const inBrowser = await commandLine(browser);
const native = (...words) => JSON.parse(execFileSync(join(build, "taut"), [...words, "--threads", "1"]));
const presets = ["playground", "cloth", "drape", "balloon-pit", "big-cloth", "thousand-ropes", "pyramid", "thousand-boxes", "car"];

console.log("| preset | native, ms a step | browser | ratio |\n| --- | --: | --: | --: |");
for (const preset of presets) {
  const times = [Infinity, Infinity];
  for (let turn = 0; turn < 4; ++turn) {
    const run = [native, inBrowser][turn % 2];
    const { measures } = await run("run", preset, "--seconds", "2", "--measure", "world.step_time");
    const { mean, unit } = measures["world.step_time"];
    times[turn % 2] = Math.min(times[turn % 2], mean * (unit === "s" ? 1000 : 1));
  }
  console.log(`| ${[preset, ...[...times, times[1] / times[0]].map((number) => number.toFixed(2))].join(" | ")} |`);
}
await browser.close();
