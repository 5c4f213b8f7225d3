// The zip for Windows, unpacked and run under Wine.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { Driver, contentsIfAny, crateScene, eventually, hashCommand, isGif, isPng, root, startDisplay, storedHashes, temporaryFolder } from "./support.js";

const folder = join(temporaryFolder(), "Übung 物理");
mkdirSync(folder);
const zip = readdirSync(join(root, "build")).find((name) => name.endsWith("-windows.zip"));
execFileSync("cmake", ["-E", "tar", "xf", join(root, "build", zip)], { cwd: folder });
const program = join(folder, zip.replace(".zip", ""), "taut.exe");
writeFileSync(join(folder, "ящик.json"), JSON.stringify(crateScene));

const display = await startDisplay("1280x720");
const env = { ...display.env, HOME: folder, WINEPREFIX: join(root, "build/windows/wine"), WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree,mshtml=", LC_ALL: "C.UTF-8" };
mkdirSync(env.WINEPREFIX, { recursive: true });
execFileSync("wineserver", ["--persistent"], { env, stdio: "ignore" });
execFileSync("wineboot", [], { env, stdio: "ignore" });
after(() => {
  spawnSync("wineserver", ["--kill"], { env });
  display.stop();
});

const taut = (...words) => spawnSync("wine", [program, ...words], { env, cwd: folder, encoding: "utf8" });
const onHost = (path) => execFileSync("winepath", ["--unix", path], { env, encoding: "utf8" }).trim();

test("it needs only Windows's own DLLs", () => {
  const headers = execFileSync("x86_64-w64-mingw32-objdump", ["-p", program], { encoding: "utf8", maxBuffer: 1e9 });
  const names = [...headers.matchAll(/DLL Name: (\w+)/g)].map((match) => match[1].toLowerCase());
  assert.ok(names.includes("kernel32"));
  assert.deepEqual(names.filter((name) => !/^(kernel32|user32|gdi32|shell32|ole32|imm32|opengl32|advapi32|msvcrt)$/.test(name)), []);
});

test("every preset reaches its stored hash", () => {
  assert.deepEqual(storedHashes.map(([name]) => [name, JSON.parse(taut(...hashCommand(name)).stdout).hash]), storedHashes);
});

test("names of files may be in any script, and a file in UTF-16", () => {
  writeFileSync(join(folder, "größe.json"), Buffer.from(`\ufeff${JSON.stringify({ ...crateScene, title: "日本" })}`, "utf16le"));
  const { status, stderr } = taut("run", "größe.json", "--seconds", "0.2", "--size", "320x180", "--png", "画.png", "--gif", "кино.gif", "--save", "größe.json", "--html", "页.html", "--frames", "кадры");
  assert.equal(status, 0, stderr);
  assert.ok(isPng(readFileSync(join(folder, "画.png"))) && isGif(readFileSync(join(folder, "кино.gif"))));
  assert.ok(existsSync(join(folder, "кадры/frame-00000.png")));
  assert.equal(JSON.parse(readFileSync(join(folder, "größe.json"))).title, "日本");
  assert.match(readFileSync(join(folder, "页.html"), "utf8"), /<title>日本</);
  assert.deepEqual(readdirSync(folder).filter((name) => name.startsWith(".taut-")), []);
});

test("a failure names its file and its cause", () => {
  const { status, stderr } = taut("check", "нет.json");
  assert.equal(status, 2);
  assert.match(stderr, /нет\.json: cannot read it: No such file/);
});

test("the window takes a drag, and saves a picture and a GIF", async () => {
  const probe = join(folder, "probe");
  const child = spawn("wine", [program, "ящик.json"], { env: { ...env, TAUT_PROBE: "probe" }, cwd: folder, stdio: "ignore" });
  const window = new Driver({
    read: () => contentsIfAny(probe),
    move: (x, y, { corner }) => display.xdotool("mousemove", x + corner[0], y + corner[1]),
    button: (down) => display.xdotool(down ? "mousedown" : "mouseup", 1),
  });
  await window.dragCrate();
  await window.click("Photo");
  assert.ok(isPng(readFileSync(onHost(await window.saved(".png")))));
  await window.click("Record");
  const start = window.probe.steps;
  await window.until("it has recorded", ({ steps }) => steps > start + 20);
  await window.click("Stop and save");
  assert.ok(isGif(readFileSync(onHost(await window.saved(".gif")))));
  display.photograph("windows");
  assert.equal(window.probe.gl_errors, 0);
  await window.click("File");
  await window.move(await window.locate("Quit"));
  display.xdotool("click", 1);
  await eventually("it has ended", () => child.exitCode !== null);
  assert.equal(child.exitCode, 0);
});
