// Pads, fingers, the speakers and the screen.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  colours,
  open,
  phone,
  playing,
  seated,
  serve,
  sitDown,
  status,
  steers,
  tool,
  touch,
  until,
} from "./harness.js";

function standInGamepads() {
  window.rumbles = [];
  window.pads = [0, 1, 2, 3].map((index) => ({
    connected: true,
    axes: [0, 0, 0, 0],
    buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
    vibrationActuator: { playEffect: async (_, effect) => window.rumbles.push([index, effect.strongMagnitude]) },
  }));
  navigator.getGamepads = () => window.pads;
}

test("four gamepads take four seats, and each steers its own", async (t) => {
  const page = await open(t, `${(await serve(t)).url}?name=ann`, {
    prepare: (page) => page.addInitScript(standInGamepads),
  });
  await playing(page);
  await page.evaluate(() => window.pads.forEach((pad) => (pad.buttons[0].pressed = true)));
  assert.deepEqual(
    (await seated(page, 4)).map((seat) => seat.name),
    ["ann", "ann 2", "ann 3", "ann 4"],
  );
  await steers(page, "ann 3", -1, () => page.evaluate(() => (window.pads[2].axes[0] = -1)));
  await steers(page, "ann 2", 1, () => page.evaluate(() => (window.pads[1].buttons[15].pressed = true)));
});

test("a blast is heard, and rumbles the pad that fired it", async (t) => {
  const listen = () => {
    const create = AudioContext.prototype.createScriptProcessor;
    AudioContext.prototype.createScriptProcessor = function (...parts) {
      const source = create.apply(this, parts);
      source.connect((window.ear = this.createAnalyser()));
      return source;
    };
  };
  const prepare = async (page) => {
    for (const script of [standInGamepads, listen]) await page.addInitScript(script);
  };
  const page = await open(t, `${(await serve(t, ["--game", "waves", "--set", "autostart=true"])).url}?name=ann`, {
    prepare,
  });
  await playing(page);
  await page.mouse.click(100, 100);
  const toggle = (button) => page.evaluate((button) => (window.pads[1].buttons[button].pressed ^= true), button);
  await toggle(0);
  await seated(page);
  await until(
    "the pad rumbles",
    async () => (await toggle(1), page.evaluate(() => window.rumbles.some(([, strength]) => strength > 0))),
  );
  assert.ok(await page.evaluate(() => window.rumbles.every(([pad]) => pad === 1)));
  await until("there is sound", () =>
    page.evaluate(() => {
      const samples = new Float32Array(2048);
      window.ear.getFloatTimeDomainData(samples);
      return samples.some((sample) => sample !== 0);
    }),
  );
});

for (const [way, screen] of [
  ["upright", phone(360, 740)],
  ["sideways", phone(740, 360)],
]) {
  test(`a phone plays by touch, ${way}, with no control over another`, async (t) => {
    const page = await open(t, `${(await serve(t)).url}?name=ann`, screen);
    await playing(page);
    const covered = await page.evaluate(() =>
      [...document.querySelectorAll("#touch b, #touch .stick, #tools button")]
        .filter((control) => {
          const { x, y, width, height } = control.getBoundingClientRect();
          return (
            width > 0 &&
            [0.2, 0.5, 0.8].some(
              (share) => !control.contains(document.elementFromPoint(x + width * share, y + height / 2)),
            )
          );
        })
        .map((control) => control.outerHTML),
    );
    assert.deepEqual(covered, []);
    await (
      await touch(page, "[data-button='0']")
    )();
    const [{ seat }] = await seated(page);

    await page.reload();
    assert.equal((await seated(page))[0].seat, seat);
    await playing(page);
    await steers(page, "ann", -1, () => touch(page, "[data-stick='0']", -0.4));
  });
}

test("a phone that follows a shared screen's code takes a seat, and draws no world", async (t) => {
  const server = await serve(t, ["--password", "a&b"]);
  const screen = await open(t, `${server.url}?screen#password=a%26b`);
  await playing(screen);
  const link = await screen.locator("#party-code").getAttribute("data-link");
  const prepare = (page) =>
    page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => window.noSuchFunction()));
  const pad = await open(t, link, { ...phone(740, 360), prepare });
  const [{ name }] = await seated(pad);
  assert.equal(await pad.locator("#seat-name").textContent(), name);
  await until("the screen shows the player", async () =>
    (await screen.evaluate(() => window.tickhall.shown())).includes(name),
  );
  await steers(screen, name, -1, () => touch(pad, "[data-stick='0']", -0.4));
});

test("the picture follows the window at its density, goes full screen, and comes back from a lost context", async (t) => {
  const page = await open(t, `${(await serve(t)).url}?name=ann`, {
    viewport: { width: 400, height: 200 },
    deviceScaleFactor: 2,
  });
  await sitDown(page);
  await page.setViewportSize({ width: 420, height: 180 });
  await page.waitForFunction(() => document.getElementById("canvas").width === 840);

  await page.evaluate(async () => {
    const canvas = document.getElementById("canvas");
    const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const lost = new Promise((resolve) => canvas.addEventListener("webglcontextlost", () => setTimeout(resolve)));
    control.loseContext();
    await lost;
    control.restoreContext();
    await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
  });
  await until("it draws again", async () => (await colours(page)) > 20);
  // WebGL remarks on each object of the lost context as it is given up.
  page.complaints = page.complaints.filter((line) => !/delete/.test(line));

  await tool(page, "Full screen");
  await until(
    "it is full screen",
    async () => (await status(page)).full_screen && page.evaluate(() => document.fullscreenElement !== null),
  );
  await page.evaluate(() => document.exitFullscreen());
  await until("the setting follows", async () => !(await status(page)).full_screen);
});

test("settings last", async (t) => {
  const stored = (page) =>
    page.evaluate(async () => {
      const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await answer(indexedDB.open("/home/web_user/.config"));
      const file = await answer(
        database.transaction("FILE_DATA").objectStore("FILE_DATA").get("/home/web_user/.config/tickhall/client.json"),
      );
      database.close();
      return file ? JSON.parse(String.fromCharCode(...new Uint8Array(file.contents))) : {};
    });
  const page = await open(t, `${(await serve(t)).url}?name=ann`);
  // F3 turns the setting over, so the second visit shows where it started.
  for (const expected of [true, false]) {
    await playing(page);
    await page.keyboard.press("F3");
    await until("it is stored", async () => (await stored(page)).network_graph === expected);
    await page.reload();
  }
});

test("the menu's best graphics draw, with multisampling", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const { prototype } = window.WebGL2RenderingContext;
      const allocate = prototype.renderbufferStorageMultisample;
      prototype.renderbufferStorageMultisample = function (...parts) {
        window.samples ||= parts[1];
        allocate.apply(this, parts);
      };
    });
  const page = await open(t, `${(await serve(t, ["--game", "cubes"])).url}?name=ann`, { prepare });
  await playing(page);
  const keys = ["Escape", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft", "Escape", "Escape"];
  for (const key of keys) {
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }
  await playing(page);
  assert.equal(await page.evaluate(() => window.samples), 4);
  assert.ok((await colours(page)) > 20);
});

test("the page's own Menu button opens the menu, and takes no seat", async (t) => {
  const page = await open(t, `${(await serve(t)).url}?name=ann`);
  await sitDown(page);
  await tool(page, "Menu");
  await until("the menu is up", async () => (await status(page)).menu);
  assert.equal((await status(page)).seats.length, 1);
});
