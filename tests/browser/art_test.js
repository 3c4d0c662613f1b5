// The page draws loaded models, and keeps their parcels for the next visit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { colours, open, playing, scratch, serveParty, status, until } from "./harness.js";

const source = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/** Returns the number of entries, and damages each if asked. */
const eachKept = (page, damaging) =>
  page.evaluate(async (damage) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("tickhall.parcels"));
    const store = database.transaction("bytes", "readwrite").objectStore("bytes");
    const keys = await done(store.getAllKeys());
    for (const key of damage ? keys : []) await done(store.put((await done(store.get(key))).reverse(), key));
    return keys.length;
  }, damaging);

test("art is drawn, fetched once, and fetched again if what was kept is damaged", async (t) => {
  const folder = scratch();
  fs.copyFileSync(source("tests/support/art/green.jpg"), path.join(folder, "green.jpg"));
  fs.writeFileSync(
    path.join(folder, "map.tmx"),
    `<map orientation="orthogonal" tilewidth="1" tileheight="1">
       <imagelayer offsetx="-8" offsety="-12"><image source="green.jpg"/></imagelayer></map>`,
  );
  const files = ["server/games/arena/art/fighter.glb", "tests/support/art/left.ogg"].map(source);
  fs.writeFileSync(path.join(folder, "level"), [...files, path.join(folder, "map.tmx")].join("\n"));
  const server = await serveParty(t, ["--level", path.join(folder, "level")]);

  const page = await open(t, `${server.url}?room=main&name=ann&spectate`);
  await playing(page);
  await until("all is kept", async () => (await eachKept(page, false)) === 5);
  const first = (await status(page)).asset_bytes;
  assert.ok(first > 50_000);
  assert.ok((await colours(page)) > 50);

  await page.reload();
  assert.equal((await playing(page)).asset_bytes, 0);
  await eachKept(page, true);
  await page.reload();
  await playing(page);
  await until("all comes again", async () => (await status(page)).asset_bytes >= first * 0.9);
});
