// Real servers on free loopback ports, and Chromium on their pages. The pages are no secure context, as on a LAN.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const release = fileURLToPath(new URL("../../build/release/", import.meta.url));
export const pageFolder = path.join(release, "share/tickhall/web");
export const program = (name) => path.join(release, "bin", name);
export const patience = 60_000;
const token = "0123456789abcdef";

/** Returns the first true value. */
export async function until(what, condition) {
  for (const deadline = performance.now() + patience; performance.now() < deadline; await pause(40)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`gave up waiting until ${what}`);
}

// They go last of all, when nothing writes to them any more.
const scratches = fs.mkdtempSync(path.join(os.tmpdir(), "tickhall-browser-"));
process.on("exit", () => fs.rmSync(scratches, { recursive: true, force: true, maxRetries: 10 }));

export const scratch = () => fs.mkdtempSync(path.join(scratches, "test-"));

export function start(test, name, flags) {
  const child = spawn(program(name), flags, { stdio: ["ignore", "pipe", "pipe"] });
  child.text = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (child.text += bytes));
  child.ended = once(child, "exit");
  test.after(() => child.kill("SIGKILL"));
  return child;
}

/** `ports` are those of an earlier server, to take its place. */
export const serve = (test, flags = [], ports) =>
  serveWith(test, "tickhall-server", ["--game", "balls", ...flags], ports);

/** The game of tests/support/party_game.hpp. */
export const serveParty = (test, flags = []) =>
  serveWith(test, "../test-bin/party_server", ["--web-files", pageFolder, ...flags]);

export async function serveWith(test, name, flags, ports = { udp: 0, web: 0 }) {
  const child = start(test, name, [
    ...["--bind", "127.0.0.1", "--port", ports.udp, "--web", `127.0.0.1:${ports.web}`],
    ...["--http", "127.0.0.1:0", "--admin-token", token, "--discovery=false", "--duration", "600", ...flags],
  ]);
  await until(
    "the server starts",
    () => child.text.includes("play at") || assert.equal(child.exitCode, null, child.text),
  );
  const port = (line) => Number(child.text.match(new RegExp(`${line}[^\\n]*:(\\d+)`))[1]);
  const call = async (route, body) => {
    const request = {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    };
    return (await fetch(`http://127.0.0.1:${port("status page at")}${route}`, request)).json();
  };
  return {
    child,
    call,
    udp: port("listening on"),
    web: port("play at"),
    url: `http://game.test:${port("play at")}/`,
    room: async () => (await call("/admin/rooms")).rooms[0],
    stop: () => (child.kill(), child.ended),
  };
}

export function launchOptions(more = []) {
  return {
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--host-resolver-rules=MAP game.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--no-proxy-server",
      "--allow-loopback-in-peer-connection",
      "--disable-features=WebRtcHideLocalIpsWithMdns",
      ...more,
    ],
  };
}

let browser;
after(async () => (await browser)?.close());

/** A page with a profile of its own. An exception or a complaint about its policy or its WebGL calls fails the test. */
export async function open(test, url, { prepare, ...options } = {}) {
  browser ??= chromium.launch(launchOptions());
  const context = await (await browser).newContext({ viewport: { width: 480, height: 270 }, ...options });
  context.setDefaultTimeout(patience);
  const page = await context.newPage();
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(error.stack || error.message));
  page.on(
    "console",
    (line) =>
      /Content Security Policy|GL_INVALID|WebGL: INVALID/.test(line.text()) && page.complaints.push(line.text()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(page.complaints, []);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Empty while the page is being loaded again. */
export const status = (page) => page.evaluate(() => window.tickhall.status()).catch(() => ({}));

export async function playing(page) {
  const now = await until("the page is in the match", async () => {
    const seen = await status(page);
    return (seen.state === "ended" || (seen.state === "playing" && !seen.menu)) && seen;
  });
  assert.equal(now.error, null);
  return now;
}

export const failure = (page) => until("the page tells of a failure", async () => (await status(page)).error);

/** Returns the seats, once there are so many. */
export const seated = (page, count = 1) =>
  until("the page has its seats", async () => {
    const { state, seats } = await status(page);
    return state === "playing" && seats?.length === count && seats.every((seat) => seat.name) && seats;
  });

export async function sitDown(page) {
  await playing(page);
  await page.keyboard.press("Space");
  return (await seated(page))[0];
}

/** As the server has them. */
export const entitiesOf = async (page) => JSON.parse(await page.evaluate(() => window.tickhall.dump())).entities;
export const avatarOf = async (page, name) => (await entitiesOf(page)).find((entity) => entity.Player?.name === name);
export const placeOf = async (page, name) => (await avatarOf(page, name)).Position;

export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

/** Puts a finger on a control, `across` of its width from its middle. */
export async function touch(page, selector, across = 0) {
  const box = await page.locator(selector).boundingBox();
  const finger = { x: box.x + box.width * (0.5 + across), y: box.y + box.height / 2 };
  const input = await page.context().newCDPSession(page);
  await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [finger] });
  return () => input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Waits until what `act` starts has moved that player along x, to the side of `sign`. */
export async function steers(page, name, sign, act) {
  const before = await placeOf(page, name);
  await act();
  await until(`${name} moves`, async () => ((await placeOf(page, name)).x - before.x) * sign > 0.2);
}

/** How many colours the next frame has, roughly: 1 for a blank canvas. */
export const colours = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const pen = Object.assign(document.createElement("canvas"), { width: 96, height: 54 }).getContext("2d");
    pen.drawImage(document.getElementById("canvas"), 0, 0, 96, 54);
    return new Set(new Uint32Array(pen.getImageData(0, 0, 96, 54).data.buffer)).size;
  });

/** Presses one of the page's own buttons over a match, which show only after the pointer has moved. */
export async function tool(page, name) {
  const button = page.getByRole("button", { name });
  const { x, y } = await button.boundingBox();
  await until("the button shows", async () => {
    await page.mouse.move(x + 4, y + 4);
    await page.mouse.move(x + 6, y + 6);
    return button.evaluate((one) => one.matches(":hover"));
  });
  await button.click();
}
