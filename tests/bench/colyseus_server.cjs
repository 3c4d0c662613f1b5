// swarm on a whole Colyseus server, for crowd_bench: 200 sprites and steering players, at 60 ticks and 30 patches a
// second. It takes the cheapest forms that Colyseus offers: 16-bit positions, velocities kept out of the state, and a
// stick sent as two raw bytes only when it moves. Unlike ours, its connections are not encrypted.
//
// Usage: node colyseus_server.cjs serve PLAYERS          Once they are in, prints its ticks, CPU and bytes a second
//        node colyseus_server.cjs join PLAYERS ADDRESS   Plays them with the SDK's clients
const { setTimeout: pause } = require("node:timers/promises");

const [mode, playerText, address] = process.argv.slice(2);
const players = Number(playerText);
const sprites = 200;
const step = 1 / 60;
const limit = 31.875;
const between = (low, high) => low + (high - low) * Math.random();

function show(body) {
  body.shown.x = Math.round(body.x * 512);
  body.shown.y = Math.round(body.y * 512);
}

function fall(body) {
  body.vy -= 7.8125 * step;
  body.x += body.vx * step;
  body.y += body.vy * step;
  if (Math.abs(body.x) > limit) [body.x, body.vx] = [Math.sign(body.x) * 2 * limit - body.x, -body.vx];
  if (Math.abs(body.y) > limit) [body.y, body.vy] = [Math.sign(body.y) * 2 * limit - body.y, -body.vy];
}

function steer(body) {
  body.vx += ((body.stickX / 127) * 16 - body.vx) * (step / 0.25);
  body.vy += ((body.stickY / 127) * 16 - body.vy) * (step / 0.25);
  body.x = Math.max(-limit, Math.min(limit, body.x + body.vx * step));
  body.y = Math.max(-limit, Math.min(limit, body.y + body.vy * step));
}

async function serve() {
  const { Room, Server } = require("@colyseus/core");
  const { schema, t, Encoder } = require("@colyseus/schema");
  const { WebSocketTransport } = require("@colyseus/ws-transport");
  Encoder.BUFFER_SIZE = 256 * 1024;
  const Thing = schema({ x: t.int16(), y: t.int16() }, "Thing");
  const State = schema({ sprites: t.array(Thing), players: t.map(Thing) }, "State");
  const newBody = () => ({ x: between(-limit, limit), y: between(-limit, limit), vx: 0, vy: 0, shown: new Thing() });
  const avatars = new Map();
  let ticks = 0;

  class Swarm extends Room {
    state = new State();
    falling = Array.from({ length: sprites }, () => ({ ...newBody(), vx: between(-3.125, 3.125) }));

    onCreate() {
      this.patchRate = 1000 / 30;
      for (const body of this.falling) this.state.sprites.push(body.shown);
      this.onMessageBytes(0, (client, bytes) => {
        const body = avatars.get(client.sessionId);
        [body.stickX, body.stickY] = [bytes[0] - 128, bytes[1] - 128];
      });
      this.setFixedTimestep(() => {
        this.falling.forEach(fall);
        avatars.forEach(steer);
        ++ticks;
      }, 60);
    }

    onBeforePatch() {
      this.falling.forEach(show);
      avatars.forEach(show);
    }

    onJoin(client) {
      const body = { ...newBody(), stickX: 0, stickY: 0 };
      avatars.set(client.sessionId, body);
      this.state.players.set(client.sessionId, body.shown);
    }
  }

  const transport = new WebSocketTransport();
  const sockets = [];
  transport.server.on("connection", (socket) => sockets.push(socket));
  const server = new Server({ transport, greet: false });
  server.define("swarm", Swarm);
  await server.listen(0, "127.0.0.1");
  console.log(`listening on 127.0.0.1:${transport.server.address().port}`);

  const totals = () => {
    const { user, system } = process.cpuUsage();
    return [ticks, (user + system) / 1e4, sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0)];
  };
  while (avatars.size < players) await pause(100);
  // Its compiler needs the time to warm up.
  await pause(4000);
  const [before, started] = [totals(), performance.now()];
  await pause(3000);
  const seconds = (performance.now() - started) / 1000;
  console.log(...totals().map((total, index) => (total - before[index]) / seconds), "measured");
}

/** As the thumbs of tickhall-bots: a new stroke every 0.3 to 1.5 s, which the stick takes some frames to follow. */
function thumb(room) {
  let [stick, wanted, nextStroke] = [[0, 0], [0, 0], 0];
  return (now) => {
    if (now >= nextStroke) {
      const [angle, reach] = [between(0, 2 * Math.PI), Math.random() < 0.15 ? 0 : between(80, 127)];
      wanted = [Math.cos(angle), Math.sin(angle)].map((part) => Math.trunc(reach * part));
      nextStroke = now + between(300, 1500);
    }
    if (stick.every((part, axis) => part === wanted[axis])) return;
    stick = stick.map((part, axis) => part + Math.max(-26, Math.min(26, wanted[axis] - part)));
    room.sendBytes(0, Uint8Array.of(stick[0] + 128, stick[1] + 128));
  };
}

async function join() {
  const { Client } = require("@colyseus/sdk");
  const rooms = [];
  while (rooms.length < players) rooms.push(await new Client(`ws://${address}`).joinOrCreate("swarm"));
  const thumbs = rooms.map(thumb);
  setInterval(() => thumbs.forEach((move) => move(performance.now())), 1000 * step);
  await pause(3000);
  if (rooms.some(({ state }) => state.sprites.length !== sprites || state.players.size !== players))
    throw new Error("a client lacks part of the state");
  console.log("decoded");
}

void (mode === "serve" ? serve() : join());
