// Aiming, pointing, a game's menus, chat, and who is playing.
import assert from "node:assert/strict";
import { generateKeyPairSync, sign } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import {
  avatarOf,
  entitiesOf,
  failure,
  open,
  phone,
  playing,
  scratch,
  seated,
  serveParty,
  sitDown,
  status,
  touch,
  until,
} from "./harness.js";

const shownYaw = async (page) => JSON.parse(await page.evaluate(() => window.tickhall.shown())).players[0].yaw;
const widget = async (page, name) =>
  (await entitiesOf(page)).find((entity) => entity[`tickhall.${name}`])?.[`tickhall.${name}`];
const ids = async (server) => (await server.room()).players.map((player) => player.id);

/** The milliseconds since each of the browser's secrets was marked as in use, the oldest secret first. */
const secretAges = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith("tickhall.player."))
      .sort()
      .map((key) => Date.now() - JSON.parse(localStorage[key]).marked),
  );

const twoFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The client has a frame before the press, and sees the key go down and up in frames of their own. */
async function stroke(page, key) {
  await twoFrames(page);
  await page.keyboard.down(key);
  await twoFrames(page);
  await page.keyboard.up(key);
  await twoFrames(page);
}

async function agreeOnTurn(page, sign) {
  await until("the view has turned", async () => (await shownYaw(page)) * sign > 1);
  await until(
    "the server has the same angle, to the precision of Aim",
    async () => Math.abs((await widget(page, "Aim")).yaw - (await shownYaw(page))) < 45 / 2048,
  );
}

test("a click takes the mouse, which then turns the view", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?name=ann`);
  await sitDown(page);
  await until("the page has the mouse", async () => {
    await page.mouse.click(200, 150);
    return page.evaluate(() => document.pointerLockElement !== null);
  });
  // A move just after the lock may come before the client has heard of that.
  let x = 200;
  await until("30 pixels turn the view by 3 degrees", async () => {
    await twoFrames(page);
    const before = await shownYaw(page);
    await page.mouse.move((x -= 30), 150);
    await twoFrames(page);
    return Math.abs((await shownYaw(page)) - before - 3) < 0.01;
  });
  await agreeOnTurn(page, 1);
});

test("a finger turns the view", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?name=ann`, phone(740, 360));
  await playing(page);
  await (
    await touch(page, "[data-button='2']")
  )();
  await seated(page);
  await until("there is an aim", async () => (await shownYaw(page)) === 0);
  const input = await page.context().newCDPSession(page);
  for (const [type, x] of [
    ["touchStart", 340],
    ["touchMove", 370],
    ["touchMove", 400],
  ])
    await input.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 140 }] });
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await agreeOnTurn(page, -1);
});

test("the game reads what the mouse is over", async (t) => {
  const page = await open(t, `${(await serveParty(t, ["--set", "pointer=true"])).url}?name=ann`);
  await sitDown(page);
  await page.mouse.move(100, 200);
  const floor = (await entitiesOf(page)).find((entity) => entity.Shape && !entity.Player).id;
  await until("it points to the left, at the floor", async () => {
    const pointer = await widget(page, "Pointer");
    return pointer?.active && pointer.target === floor && pointer.direction.x < -0.1;
  });
});

test("keys work a menu, and its field takes any text", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?name=ann`);
  await sitDown(page);
  await stroke(page, "KeyY");
  await until("the menu has come", () => widget(page, "TextField"));
  const { tick } = JSON.parse(await page.evaluate(() => window.tickhall.dump()));
  await until("it is shown", async () => JSON.parse(await page.evaluate(() => window.tickhall.shown())).tick > tick);
  await stroke(page, "Enter");
  await until("the toggle is on", async () => (await widget(page, "Toggle")).on);
  // Past the list's three entries.
  for (let row = 0; row < 4; ++row) await stroke(page, "ArrowDown");
  await stroke(page, "Enter");
  await page.locator("#typed").fill("<b>[A]é");
  await page.keyboard.press("Enter");
  await until("the server has it", async () => (await widget(page, "TextField")).text === "<b>[A]é");
});

test("a phone that is only a pad shows the game's menu as buttons", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?pad&name=ann`, phone(740, 360));
  await seated(page);
  await playing(page);
  await (
    await touch(page, "[data-button='3']")
  )();
  await page.getByRole("button", { name: "Blue" }).tap();
  await until("it is chosen", async () => (await widget(page, "ListBox")).selected === 2);
  await page.getByRole("button", { name: "Close" }).tap();
  await until("the menu is gone", async () => (await page.locator("#menus button").count()) === 0);
  assert.equal((await avatarOf(page, "ann")).Player.score, 2);
});

test("chat is typed in the page's field, without the game seeing the keys", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?name=ann`);
  await sitDown(page);
  await until("the game has chat", async () => (await status(page)).chat);
  await page.keyboard.press("KeyT");
  await page.locator("#typed").waitFor();
  await page.keyboard.type("yes, darn it");
  assert.equal(await page.locator("#typed").inputValue(), "yes, darn it");
  await page.keyboard.press("Enter");
  await until("the line comes back", async () => (await page.locator("#heard").textContent()) === "ann: yes, **** it");
  assert.equal(await widget(page, "Menu"), undefined);
});

test("two tabs are two players, and a new tab is the player whose tab has gone", async (t) => {
  const server = await serveParty(t);
  const first = await open(t, `${server.url}?name=ann`);
  await sitDown(first);
  const second = await first.context().newPage();
  await second.goto(`${server.url}?name=ann`);
  const { seat } = await sitDown(second);
  const before = await ids(server);
  assert.equal(new Set(before).size, 2);

  await second.close({ runBeforeUnload: false });
  await until("only its secret is free", async () => {
    const [kept, left] = await secretAges(first);
    return kept < 1000 && left > 3500;
  });
  const third = await first.context().newPage();
  await third.goto(`${server.url}?name=ann`);
  assert.equal((await seated(third))[0].seat, seat);
  assert.deepEqual(await ids(server), before);
});

test("a page that has been left does not take its secret back, unless it is shown again", async (t) => {
  const page = await open(t, `${(await serveParty(t)).url}?name=ann`);
  await playing(page);
  await page.evaluate(() => window.dispatchEvent(new window.Event("pagehide")));
  await twoFrames(page);
  assert.ok((await secretAges(page))[0] > 3500);
  await page.evaluate(() => window.dispatchEvent(new window.Event("pageshow")));
  await until("it is in use", async () => (await secretAges(page))[0] < 1000);
});

test("quick play opens a room when the listed ones are full, and puts it in the address", async (t) => {
  const server = await serveParty(t, ["--on-demand", "--set", "seats=1"]);
  await sitDown(await open(t, `${server.url}?name=ann`));
  const page = await open(t, server.url);
  await page.getByRole("button", { name: "Quick play" }).click();
  await sitDown(page);
  assert.match(page.url(), /room=quick-1$/);
});

test("a ticket in the link lets its player in, and an expired one is told so", async (t) => {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const key = path.join(scratch(), "public.pem");
  fs.writeFileSync(key, publicKey.export({ type: "spki", format: "pem" }));
  const server = await serveParty(t, ["--ticket-key", key]);
  const link = (seconds) => {
    const parts = [{ alg: "EdDSA" }, { sub: "account-42", room: "main", exp: Date.now() / 1000 + seconds }];
    const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${server.url}?name=ann#ticket=${text}.${sign(null, Buffer.from(text), privateKey).toString("base64url")}`;
  };
  assert.match(await failure(await open(t, link(-5))), /expired/);
  await sitDown(await open(t, link(600)));
  assert.deepEqual(await ids(server), ["account-42"]);
});
