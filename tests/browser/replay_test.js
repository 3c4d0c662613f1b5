// The replay viewer, from a static host with no server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { colours, failure, open, pageFolder, playing, program, status, until } from "./harness.js";

const recording = fileURLToPath(new URL("../golden/recording-1.tickhall", import.meta.url));
const replay = (...flags) => JSON.parse(execFileSync(program("tickhall-server"), ["replay", ...flags]));

/** It knows only the types that a browser insists on. */
async function staticHost(t) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const host = http.createServer((request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace("/viewer/", "") || "index.html";
    const file = name === "a%20match.tickhall" ? recording : path.join(pageFolder, path.basename(name));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response
      .writeHead(200, { "Content-Type": types[path.extname(file)] ?? "application/octet-stream" })
      .end(fs.readFileSync(file));
  });
  await once(host.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => host.close());
  return `http://game.test:${host.address().port}/viewer/`;
}

const drop = (page, name, bytes) =>
  page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, [...bytes]],
  );

test("a link opens a recording at its time, and it ends on the recorded world", async (t) => {
  const { first_tick: first, last_tick: last } = replay("info", recording, "--json");
  const page = await open(t, `${await staticHost(t)}?replay=a%20match.tickhall&ghost=a%20match.tickhall&seek=1`);
  assert.ok((await playing(page)).tick >= first + 60);
  await until("it ends", async () => (await status(page)).tick >= last);
  assert.deepEqual(
    JSON.parse(await page.evaluate(() => window.tickhall.dump())),
    replay("dump", recording, "--tick", last),
  );
  assert.ok((await colours(page)) > 20);
});

test("a dropped file plays, and one that is no recording is named", async (t) => {
  const page = await open(t, await staticHost(t));
  await drop(page, "holiday.jpg", Buffer.from("not a recording at all"));
  assert.match(await failure(page), /^Cannot open the recording.*holiday\.jpg/i);
  await drop(page, "Zoë 日本.tickhall", fs.readFileSync(recording));
  await playing(page);
});

test("it says why a link to a recording fails", async (t) => {
  const host = await staticHost(t);
  for (const [query, words] of [
    ["replay=gone.tickhall", /404/],
    ["replay=http://[", /address is wrong/],
    ["replay=http://elsewhere.test/a.tickhall", /nothing from other sites/],
    ["replay=a%20match.tickhall&seek=soon", /number of seconds/],
    ["replay=a%20match.tickhall&seek=99999", /99999/],
  ]) {
    assert.match(await failure(await open(t, `${host}?${query}`)), words);
  }
});
