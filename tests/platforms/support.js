// What the tests of other platforms share. They learn what the window shows from its probe.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = process.env.TAUT_BUILD ?? join(root, "build");
export const screenshot = (name) => join(root, "build/screenshots", `${name}.png`);

// Each preset's name, and the hash of its motion after 2.5 s.
export const storedHashes = readFileSync(join(root, "tests/sandbox/preset_hashes.txt"), "utf8")
  .trim().split("\n").map((line) => line.split(" ").slice(0, 2));

// The command that gives that hash. One `--pane` makes the first pane the scene as it is.
export function hashCommand(name) {
  const compares = "compare" in JSON.parse(readFileSync(join(root, "assets/scenes", `${name}.json`), "utf8"));
  return ["run", name, "--seconds", "2.5", ...(compares ? ["--pane", "label=copy"] : [])];
}

export const crateScene = {
  format: 2,
  world: { gravity: [0, 0, 0], damping: 20 },
  view: { projection: "flat", target: [0, 0, 0], distance: 8 },
  objects: [{ type: "body", name: "crate", position: [0, 0, 0] }],
};

export const isPng = (bytes) => bytes.subarray(1, 4).toString() === "PNG";
export const isGif = (bytes) => bytes.subarray(0, 6).toString() === "GIF89a";

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "taut-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

export async function eventually(what, condition, seconds = 90) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(20)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`gave up waiting until ${what}`);
}

// Works a window. `device` has read() for the probe's text, and move(), button() and key().
export class Driver {
  constructor(device) {
    this.device = device;
  }

  async until(what, condition) {
    return eventually(what, async () => {
      const text = await this.device.read();
      if (text) this.probe = JSON.parse(text);
      return text && condition(this.probe);
    }).catch((error) => {
      throw new Error(`${error.message}: ${JSON.stringify({ ...this.probe, controls: undefined })}`);
    });
  }

  // A popup finds its place in its first frames.
  async locate(control) {
    let [seen, since] = ["", 0];
    const [x, y, width, height] = await this.until(`"${control}" is shown`, ({ controls, frame, resting }) => {
      if (String(controls[control]) !== seen) [seen, since] = [String(controls[control]), frame];
      return (frame >= since + 2 || resting) && controls[control];
    });
    return [x + width / 2, y + height / 2];
  }

  async move([x, y]) {
    await this.device.move(Math.round(x), Math.round(y), this.probe);
    await this.until("the pointer has moved", ({ mouse }) => Math.hypot(mouse[0] - x, mouse[1] - y) < 2);
  }

  async button(down) {
    await this.device.button(down);
    await this.until("the button has changed", (probe) => probe.button_down === down);
  }

  async click(...controls) {
    for (const control of controls) {
      await this.move(await this.locate(control));
      await this.button(true);
      await this.button(false);
    }
  }

  // Pulls the crate of `crateScene` to the right, by a metre or more.
  async dragCrate() {
    const [x, y] = await this.until("the crate is shown", ({ objects, frame }) => frame > 3 && objects.crate);
    await this.move([x, y]);
    await this.button(true);
    await this.move([x + 200, y]);
    await this.until("the crate follows", ({ panes }) => panes[0].position[0] > 1);
    await this.button(false);
  }

  async saved(extension) {
    const notice = await this.until(`a ${extension} is saved`, ({ notice }) => notice.startsWith("Saved ") && notice.endsWith(extension) && notice);
    return notice.slice("Saved ".length);
  }
}

// An X server of its own.
export async function startDisplay(size) {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", `${size}x24`, "-nolisten", "tcp", "-noreset"], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(server.stdout, "data");
  const env = { ...process.env, DISPLAY: `:${String(number).trim()}` };
  return {
    env,
    xdotool: (...words) => execFileSync("xdotool", words.map(String), { env }),
    photograph: (name) => execFileSync("import", ["-window", "root", screenshot(name)], { env }),
    stop: () => server.kill(),
  };
}

export function contentsIfAny(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
