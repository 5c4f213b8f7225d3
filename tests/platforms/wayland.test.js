// The window under Weston at 200%. Weston itself is a window of an X server, which works its input.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Driver, build, contentsIfAny, eventually, isGif, startDisplay, temporaryFolder } from "./support.js";

const [width, height] = [1280, 720]; // in Wayland's units, of two pixels each
const home = temporaryFolder();
mkdirSync(join(home, "Pictures"));
writeFileSync(join(home, "weston.ini"), "[shell]\nnum-workspaces=2\npanel-position=none\nstartup-animation=none\n");
const display = await startDisplay(`${2 * width}x${2 * height}`);
const env = { ...display.env, HOME: home, XDG_RUNTIME_DIR: home, XDG_CONFIG_HOME: home, XDG_STATE_HOME: home };
const weston = spawn("weston", ["--backend=x11-backend.so", "--use-pixman", "--scale=2", `--width=${width}`, `--height=${height}`, "--socket=wayland"], { env, stdio: "ignore" });
await eventually("Weston has started", () => existsSync(join(home, "wayland")));

const libraries = join(build, "wayland/usr/lib");
const program = spawn(join(build, "taut"), ["spring"], {
  env: { ...env, DISPLAY: "", WAYLAND_DISPLAY: "wayland", TAUT_PROBE: join(home, "probe"), LD_LIBRARY_PATH: join(libraries, readdirSync(libraries)[0]) },
  stdio: "inherit",
});
after(() => {
  program.kill("SIGKILL");
  weston.kill();
  display.stop();
});

// Wayland keeps a window's place from it, so that is found from where it sees the pointer.
let corner;
const window = new Driver({
  read: () => contentsIfAny(join(home, "probe")),
  move: (x, y) => display.xdotool("mousemove", 2 * (x + corner[0]), 2 * (y + corner[1])),
  button: (down) => display.xdotool(down ? "mousedown" : "mouseup", 1),
});

test("at 200% the window fits the screen, and its controls have their usual size", async () => {
  await window.until("it runs", ({ frame }) => frame > 10);
  // GLFW learns nothing from the motion that brings the pointer into the window.
  await window.until("it sees the pointer", ({ mouse }) => {
    display.xdotool("mousemove", 900, 700, "mousemove", 1000, 800);
    return mouse[0] > 0;
  });
  const seen = window.probe.frame;
  const mouse = await window.until("it is still", ({ frame, mouse }) => frame > seen + 10 && mouse);
  corner = [500 - mouse[0], 400 - mouse[1]];
  display.photograph("wayland");
  const size = window.probe.window;
  assert.ok(size[0] > 0.8 * width && size[0] <= width && size[1] > 0.8 * height && size[1] <= height, String(size));
  assert.equal(window.probe.controls.File[3], 28);
});

// Another workspace hides a window as minimising does: Weston stops asking for its frames.
test("an export goes on while the window is hidden", async () => {
  await window.click("Export…", "Export range");
  await window.locate("Cancel");
  display.xdotool("key", "super+Down");
  await sleep(500);
  assert.deepEqual(readdirSync(join(home, "Pictures")), [], "it ended before the window was hidden");
  const name = await eventually("the GIF is there", () => readdirSync(join(home, "Pictures")).find((name) => name.endsWith(".gif")));
  assert.ok(isGif(readFileSync(join(home, "Pictures", name))));
  display.photograph("wayland-hidden");
});
