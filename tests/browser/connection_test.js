// The page's way to the server, and keeping a seat through what breaks it.
import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import {
  failure,
  open,
  pageFolder,
  playing,
  scratch,
  seated,
  serve,
  sitDown,
  status,
  steers,
  until,
} from "./harness.js";

/** A reverse proxy under /game/, which says that each visitor is at `address`. */
async function proxy(t, server, address) {
  const onward = (request) => ({
    path: request.url.replace("/game/", "/"),
    headers: { ...request.headers, host: "inside", "x-forwarded-for": address },
  });
  const front = http.createServer((request, response) => {
    if (!request.url.startsWith("/game/")) return response.writeHead(404).end();
    const inner = http.request({ host: "127.0.0.1", port: server.web, method: request.method, ...onward(request) });
    inner.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    request.pipe(inner.on("error", () => response.destroy()));
  });
  front.on("upgrade", (request, socket) => {
    const { path, headers } = onward(request);
    const inner = net.connect(server.web, "127.0.0.1");
    inner.write(
      `GET ${path} HTTP/1.1\r\n${Object.entries(headers)
        .map((pair) => `${pair.join(": ")}\r\n`)
        .join("")}\r\n`,
    );
    for (const [from, to] of [
      [socket, inner],
      [inner, socket],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  await once(front.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => front.close());
  return `http://game.test:${front.address().port}/game/`;
}

test("it takes WebRTC, and a WebSocket where UDP gets no answer", async (t) => {
  assert.equal((await playing(await open(t, `${(await serve(t)).url}?name=ann`))).transport, "webrtc");

  const silent = dgram.createSocket("udp4").bind(0, "127.0.0.1").unref();
  await once(silent, "listening");
  const server = await serve(t, ["--public-address", `127.0.0.1:${silent.address().port}`]);
  const [page] = await Promise.all([open(t, `${server.url}?name=ann`), once(silent, "message")]);
  await sitDown(page);
  assert.equal((await status(page)).transport, "websocket");
});

for (const transport of ["webrtc", "websocket"]) {
  test(`a seat outlasts a reload and a restart, over ${transport}`, async (t) => {
    const flags = ["--state", scratch()];
    const server = await serve(t, flags);
    const page = await open(t, `${server.url}?name=ann&transport=${transport}`);
    const { seat } = await sitDown(page);

    await page.reload();
    assert.equal((await seated(page))[0].seat, seat);
    await server.stop();
    const next = await serve(t, flags, server);
    await until("it is back", async () => (await status(page)).reconnects === 1);
    await steers(page, "ann", -1, () => page.keyboard.down("KeyA"));
    assert.deepEqual(
      (await next.room()).players.map((player) => [player.seat, player.present]),
      [[seat, true]],
    );
  });

  test(`a ban holds over ${transport}`, async (t) => {
    const server = await serve(t);
    await server.call("/admin/bans", { address: "127.0.0.1" });
    assert.match(await failure(await open(t, `${server.url}?name=ann&transport=${transport}`)), /^Banned/);
  });
}

test("a tab that gets no frames keeps its seat past the timeout and the grace", async (t) => {
  const server = await serve(t, ["--grace", "1"]);
  const page = await open(t, `${server.url}?name=ann`);
  const { seat } = await sitDown(page);
  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
  });
  const { tick } = await server.room();
  await until("ten seconds of ticks have passed", async () => (await server.room()).tick > tick + 600);
  const now = await status(page);
  assert.deepEqual([now.seats[0].seat, now.reconnects, now.tick > tick + 500], [seat, 0, true]);
});

test("it plays under a proxy's path, whose word on the address counts only if it is trusted", async (t) => {
  for (const [flags, address] of [
    [[], "127.0.0.1"],
    [["--trusted-proxy", "127.0.0.1"], "192.0.2.7"],
  ]) {
    const server = await serve(t, flags);
    await sitDown(await open(t, `${await proxy(t, server, "192.0.2.7")}?name=ann&transport=websocket`));
    assert.equal((await server.room()).clients[0].address.split(":")[0], address);
  }
});

test("a page that is left open across an upgrade loads the new one, and keeps its seat", async (t) => {
  const folder = scratch();
  const files = path.join(folder, "web");
  fs.cpSync(pageFolder, files, { recursive: true });
  const flags = ["--state", path.join(folder, "state"), "--web-files", files];
  const server = await serve(t, flags);
  const page = await open(t, `${server.url}?name=ann`);
  const { seat } = await sitDown(page);

  await server.stop();
  fs.writeFileSync(path.join(files, "build.txt"), "another\n");
  await Promise.all([page.waitForEvent("load"), serve(t, flags, server)]);
  assert.equal((await seated(page))[0].seat, seat);
});
