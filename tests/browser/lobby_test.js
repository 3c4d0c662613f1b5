// The front of the page: what it loads, what it shows, and its words for failures.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import {
  failure,
  launchOptions,
  open,
  playing,
  scratch,
  seated,
  serve,
  sitDown,
  status,
  tool,
  until,
} from "./harness.js";

const roomy = { viewport: { width: 800, height: 700 } };

test("the first visit takes under 2 MB, all from the server, and the second none of it again", async (t) => {
  const server = await serve(t);
  // A profile that is only in memory caches no large file.
  const browser = await chromium.launchPersistentContext(scratch(), {
    ...launchOptions(),
    viewport: { width: 320, height: 180 },
  });
  t.after(() => browser.close());
  const visit = async () => {
    const page = await browser.newPage();
    await page.goto(`${server.url}?name=ann`);
    await playing(page);
    const loads = await page.evaluate(() =>
      performance
        .getEntries()
        .filter((entry) => "transferSize" in entry)
        .map((entry) => entry.toJSON()),
    );
    await page.close();
    assert.deepEqual(
      loads.filter((load) => !load.name.startsWith(server.url)),
      [],
    );
    return loads.reduce((sum, load) => sum + load.transferSize, 0);
  };
  const [first, second] = [await visit(), await visit()];
  t.diagnostic(`${first} bytes, then ${second}`);
  assert.ok(first > 500_000 && first < 2_000_000 && second < 10_000);
});

test("it lists the rooms, keeps names as text, and asks for a password in plain words", async (t) => {
  const config = path.join(scratch(), "server.toml");
  fs.writeFileSync(config, "[rooms.club]\nlisted = true\npassword = 'pass word'\n[rooms.secret]\n");
  const server = await serve(t, ["--name", "<img src=x>Zoë", "--config", config]);
  const page = await open(t, server.url, roomy);
  await page.locator(".room").first().waitFor();
  assert.equal(await page.locator("h1").textContent(), "<img src=x>Zoë");
  assert.deepEqual(await page.locator(".room span").allTextContents(), ["main", "club · password"]);

  await page.getByRole("button", { name: "club" }).click();
  assert.equal(await page.locator("#invite-link").inputValue(), `${server.url}?room=club`);
  await page.getByLabel("Your name").fill("<b>日本</b> مرحبا");
  await page.getByLabel("Password").fill("wrong");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  assert.match(await failure(page), /^Wrong password/);
  await page.getByLabel("Password").fill("pass word");
  await page.keyboard.press("Enter");
  const { name, seat } = await sitDown(page);
  assert.equal(name, "<b>日本</b> مرحبا");

  await page.reload();
  assert.equal((await seated(page))[0].seat, seat);
  await tool(page, "Leave");
  await until("the seat is free", async () =>
    (await server.call("/admin/rooms")).rooms.every((room) => room.players.length === 0),
  );
  assert.equal((await status(page)).state, "lobby");
});

test("it says that there is no such room, that the host removed the player, and that the server is gone", async (t) => {
  const server = await serve(t);
  assert.match(await failure(await open(t, `${server.url}?room=nowhere&name=ann`)), /^No such room/);

  const page = await open(t, `${server.url}?name=ann`, roomy);
  await sitDown(page);
  await server.call("/admin/kick", { client: (await server.room()).clients[0].client, reason: "<i>bedtime</i>" });
  assert.match(await failure(page), /^Removed by the host.*<i>bedtime<\/i>/);
  assert.equal(await page.evaluate(() => window.sessionStorage.getItem("tickhall.visit /")), "null");
  await server.stop();
  await page.getByRole("button", { name: "Play", exact: true }).click();
  assert.match(await failure(page), /^Cannot reach the server/);
});

test("a browser without WebGL 2 is told so, and can be a pad", async (t) => {
  const prepare = (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const page = await open(t, `${(await serve(t)).url}?name=ann`, { ...roomy, prepare });
  assert.match(await failure(page), /no WebGL 2/);
  await page.getByRole("button", { name: "Be a pad" }).click();
  await seated(page);
});

test("it offers no link to localhost, and outlasts a proxy's 404", async (t) => {
  const page = await open(t, `http://127.0.0.1:${(await serve(t)).web}/`, roomy);
  await page.locator("#invite .only-here").waitFor();
  assert.equal(await page.locator("#invite-code").isVisible(), false);

  await page.route("**/lobby", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.getByRole("alert").waitFor();
  await page.getByRole("alert").waitFor({ state: "hidden" });
  assert.ok(await page.getByRole("button", { name: "Play", exact: true }).isVisible());
});
