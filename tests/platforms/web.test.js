// The browser's build, opened from the disk with no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { commandLine, launchBrowser, player } from "./browser.js";
import { Driver, build, crateScene, eventually, hashCommand, isGif, isPng, root, screenshot, storedHashes, temporaryFolder } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());
const folder = temporaryFolder();
const crateFile = join(folder, "Kiste für Ärzte.json");
writeFileSync(crateFile, JSON.stringify(crateScene));

// Any error in the page, WebGL's included, fails the test.
async function openContext(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, offline: true, ...options });
  await context.addInitScript(() => (globalThis.tautOptions = { environment: { TAUT_PROBE: "/tmp/probe" } }));
  const errors = [];
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("console", (message) => (message.type() === "error" || /INVALID_/.test(message.text())) && errors.push(message.text()));
  context.on("request", (request) => /^https?:/.test(request.url()) && errors.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors.slice(0, 5), []);
  });
  return context;
}

async function openPage(context, file = player, fragment = "#spring") {
  const page = await context.newPage();
  page.on("filechooser", () => {}); // Playwright takes a moment to begin listening
  await page.goto(pathToFileURL(file).href + fragment);
  const window = new Driver({
    read: () => page.evaluate(() => globalThis.taut?.FS.analyzePath("/tmp/probe").exists && globalThis.taut.FS.readFile("/tmp/probe", { encoding: "utf8" })),
    move: (x, y) => page.mouse.move(x, y),
    button: (down) => (down ? page.mouse.down() : page.mouse.up()),
  });
  await window.until("it runs", ({ frame }) => frame > 3);
  return { page, window };
}

async function upload(page, window, file) {
  const chooser = page.waitForEvent("filechooser");
  await page.keyboard.press("Control+o");
  await (await chooser).setFiles(file);
  await window.until("it is open", ({ objects }) => objects.crate);
}

async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download", { timeout: 90_000 }), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("the page is under 6 MB when compressed", () => {
  assert.ok(gzipSync(readFileSync(player)).length < 6e6);
});

test("every preset reaches its stored hash", async () => {
  const run = await commandLine(browser);
  const found = [];
  for (const [name] of storedHashes) found.push([name, (await run(...hashCommand(name))).hash]);
  assert.deepEqual(found, storedHashes);
});

test("the gallery, a slider, a plot and a sweep work", async (t) => {
  const { page, window } = await openPage(await openContext(t), player, "");
  await window.until("the scene moves", ({ steps }) => steps > 30);
  await page.screenshot({ path: screenshot("web") });
  await window.click("All scenes…");
  await window.until("it takes the keys", ({ typing }) => typing);
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await page.keyboard.type("driven");
  await page.keyboard.press("Enter");
  await window.until("it opens", ({ scene }) => scene === "driven-spring");
  await window.click("World", "gravity");
  assert.notEqual(window.probe.panes[0].gravity[1], -9.81);
  await window.click("Sweep", "Run");
  await window.until("the sweep ends", ({ notice }) => /^Swept 11 of 11/.test(notice));
  await page.screenshot({ path: screenshot("web-sweep") });
  assert.equal(window.probe.gl_errors, 0);
});

test("a scene is opened, dragged and saved, with a PNG and a GIF", async (t) => {
  const { page, window } = await openPage(await openContext(t));
  await upload(page, window, crateFile);
  await window.dragCrate();
  const scene = await downloaded(page, () => page.keyboard.press("Control+s"));
  assert.equal(scene.name, "Kiste für Ärzte.json");
  assert.equal(JSON.parse(scene.bytes).objects[0].name, "crate");
  assert.ok(isPng((await downloaded(page, () => page.keyboard.press("F12"))).bytes));
  await page.keyboard.press("F9");
  const start = window.probe.steps;
  await window.until("it has recorded", ({ steps, controls }) => controls["Stop and save"] && steps > start + 20);
  assert.ok(isGif((await downloaded(page, () => page.keyboard.press("F9"))).bytes));
  await page.keyboard.press("Control+e");
  const shared = await downloaded(page, () => window.click("Web page", "Export now"));
  writeFileSync(join(folder, shared.name), shared.bytes);
  const copy = await openPage(page.context(), join(folder, shared.name), "");
  assert.ok(copy.window.probe.presenting && copy.window.probe.objects.crate);
});

test("a scene finds the mesh that was chosen with it, and a second upload replaces nothing", async (t) => {
  const { page, window } = await openPage(await openContext(t));
  for (const name of ["first", "second"]) {
    const scene = { format: 2, objects: [{ type: "mesh", name, file: "models/ring.obj" }] };
    const files = { "scene.json": JSON.stringify(scene), "ring.obj": `# ${name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n` };
    const chooser = page.waitForEvent("filechooser");
    await page.keyboard.press("Control+o");
    await (await chooser).setFiles(Object.entries(files).map(([file, text]) => ({ name: file, mimeType: "text/plain", buffer: Buffer.from(text) })));
    await window.until("it is open", ({ objects }) => objects[name]);
  }
  assert.match(await page.evaluate(() => globalThis.taut.FS.readFile("ring.obj", { encoding: "utf8" })), /first/);
});

test("unsaved work outlasts a reload, and another tab leaves it alone", async (t) => {
  const context = await openContext(t);
  const { page, window } = await openPage(context);
  await window.click("Add an object", "Balloon");
  await eventually("it is unsaved", async () => (await page.title()).startsWith("*"));
  await page.waitForTimeout(500); // the store is written every 200 ms
  const other = await openPage(context);
  assert.equal(other.window.probe.question, "");
  await other.page.close();
  await page.reload();
  await window.click("Recover");
  await window.until("the balloon is back", ({ objects }) => objects.balloon);
});

test("it takes touch, and follows the page's size and pixel ratio", async (t) => {
  const context = await openContext(t, { hasTouch: true, deviceScaleFactor: 2, viewport: { width: 700, height: 500 } });
  const { page, window } = await openPage(context);
  await upload(page, window, crateFile);
  await page.setViewportSize({ width: 820, height: 560 });
  await window.until("it has the page's size", (probe) => String(probe.window) === "820,560");
  assert.equal(await page.evaluate(() => document.getElementById("canvas").width), 1640);

  const session = await context.newCDPSession(page);
  const touch = (type, ...points) => session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const [x] = await window.locate("stage");
  const y = window.probe.objects.crate[1];
  await touch("touchStart", [x, y]);
  for (const step of [30, 90]) await touch("touchMove", [x + step, y]);
  await window.until("the crate follows", ({ objects }) => objects.crate[0] > x + 50);
  await touch("touchEnd");
  await page.touchscreen.tap(...(await window.locate("Play or pause")));
  await window.until("it is paused", ({ paused }) => paused);
  const offset = window.probe.objects.crate[0] - x;
  await touch("touchStart", [x - 100, y], [x + 100, y]);
  for (const half of [80, 60, 40]) await touch("touchMove", [x - half, y], [x + half, y]);
  await touch("touchEnd");
  await window.until("a pinch has zoomed out", ({ objects }) => Math.abs(objects.crate[0] - x) < 0.6 * offset);
  await page.screenshot({ path: screenshot("web-touch") });
});

test("a shared page plays its scene with its files, and its title stays text", async (t) => {
  const title = `</title><script>throw "run"</script> & “Ärger” $&`;
  mkdirSync(join(folder, "private"));
  const torus = readFileSync(join(root, "assets/models/torus.obj"), "utf8");
  writeFileSync(join(folder, "private/ring.obj"), `mtllib ring.mtl\nusemtl skin\n${torus}`);
  writeFileSync(join(folder, "private/ring.mtl"), "newmtl skin\nmap_Kd ../flag.png\n");
  copyFileSync(join(root, "assets/icon/taut.png"), join(folder, "flag.png"));
  writeFileSync(join(folder, "lesson.json"), JSON.stringify({
    format: 2, title, about: "<!-- Drag it. -->",
    view: { sliders: ["</script>.mass"], readouts: ["world.energy"] },
    objects: [{ type: "plane" }, { type: "cloth", pins: [0, 20], texture: "flag.png" },
      { type: "mesh", name: "</script>", file: join(folder, "private/ring.obj"), as: "body", position: [0, 1, 1] }],
  }));
  const file = join(temporaryFolder(), "lesson.html");
  execFileSync(join(build, "taut"), ["run", join(folder, "lesson.json"), "--html", file]);
  const { page, window } = await openPage(await openContext(t), file, "");
  await window.until("it plays", ({ steps, presenting }) => presenting && steps > 30);
  await window.locate("</script>.mass");
  assert.equal(await page.title(), title);
  assert.ok(!readFileSync(file, "utf8").includes(Buffer.from("private").toString("hex")));
  await page.screenshot({ path: screenshot("web-shared") });
});
