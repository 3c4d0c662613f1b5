// Browsers and a desktop client play each game together, and each browser holds exactly what was recorded.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { colours, open, program, scratch, serve, sitDown, start, status, until } from "./harness.js";

const games = {
  balls: [],
  runway: [],
  waves: ["--set", "autostart=true"],
  arena: ["--set", "autostart=true", "--set", "cpu_players=0"],
  cubes: [],
  swarm: ["--set", "entities=500"],
};

function assertRecorded(dump, recording) {
  const worlds = new Map();
  assert.equal(dump.entities.filter((entity) => ["ann", "bob", "desk"].includes(entity.Player?.name)).length, 3);
  for (const entity of dump.entities) {
    if (!worlds.has(entity.tick)) {
      const flags = ["replay", "dump", recording, "--tick", entity.tick];
      const { entities } = JSON.parse(execFileSync(program("tickhall-server"), flags, { maxBuffer: 1 << 28 }));
      worlds.set(entity.tick, new Map(entities.map((one) => [one.id, one])));
    }
    const recorded = worlds.get(entity.tick).get(entity.id);
    // A client lacks the components that are only for another player.
    for (const [component, value] of Object.entries(entity)) {
      if (component !== "tick") assert.deepEqual(value, recorded[component], `${component} of ${entity.id}`);
    }
  }
}

for (const [game, options] of Object.entries(games)) {
  for (const transport of ["webrtc", "websocket"]) {
    test(`${game} over ${transport}`, async (t) => {
      const folder = scratch();
      const server = await serve(t, ["--game", game, "--record", folder, ...options]);
      fs.writeFileSync(path.join(folder, "pad"), "0 0 plug\n0.1 0 a 1\n0.2 0 a 0\n0.5 0 leftx 0.5\n");
      start(t, "tickhall-client", [
        `127.0.0.1:${server.udp}`,
        "--headless",
        "--name",
        "desk",
        "--pad-script",
        path.join(folder, "pad"),
      ]);

      const pages = [];
      for (const name of ["ann", "bob"]) {
        const page = await open(t, `${server.url}?room=main&name=${name}&transport=${transport}`, {
          viewport: { width: 256, height: 144 },
        });
        await sitDown(page);
        await page.keyboard.press("Enter");
        await page.keyboard.down("KeyA");
        pages.push(page);
      }
      const { clients, tick } = await server.room();
      assert.deepEqual(clients.map((client) => client.transport).sort(), ["udp", transport, transport]);

      const dumps = [];
      for (const page of pages) {
        await until("a second has been played", async () => (await status(page)).tick > tick + 60);
        assert.equal(await page.evaluate(() => window.isSecureContext), false);
        assert.ok((await colours(page)) > 20);
        dumps.push(JSON.parse(await page.evaluate(() => window.tickhall.dump())));
      }
      await server.stop();
      const recording = fs.readdirSync(folder).find((name) => name.endsWith(".tickhall"));
      for (const dump of dumps) assertRecorded(dump, path.join(folder, recording));
    });
  }
}
