// The swarm workload on @colyseus/schema, for codec_bench. Positions are 16-bit integers in steps of 1/512 m, which is
// the smallest and quickest form that it offers for this square.
//
// Usage: node colyseus_codec.cjs ENTITIES MOVING KICK
// Prints the bytes, the nanoseconds to assign and encode, and the nanoseconds to decode, for each moving entity.
const { schema, t, Encoder, Decoder } = require("@colyseus/schema");

const [count, moving, kick] = process.argv.slice(2).map(Number);
const step = 1 / 60,
  limit = 31.875,
  gravity = 7.8125,
  warmUp = 60,
  measured = 120;

const Sprite = schema({ x: t.int16(), y: t.int16() }, "Sprite");
const State = schema({ sprites: t.array(Sprite) }, "State");
Encoder.BUFFER_SIZE = 64 * count;

const between = (low, high) => low + (high - low) * Math.random();
const state = new State();
const bodies = [];
for (let index = 0; index < count; ++index) {
  const body = { x: between(-limit, limit), y: between(-limit, limit), vx: between(-3.125, 3.125), vy: 0 };
  body.sprite = new Sprite({ x: Math.round(body.x * 512), y: Math.round(body.y * 512) });
  state.sprites.push(body.sprite);
  if (Math.floor((index + 1) * moving) !== Math.floor(index * moving)) bodies.push(body);
}
const encoder = new Encoder(state);
const decoder = new Decoder(new State());
decoder.decode(encoder.encodeAll());
encoder.discardChanges();

function move(body) {
  body.vx += between(-kick, kick);
  body.vy += between(-kick, kick) - gravity * step;
  body.x += body.vx * step;
  body.y += body.vy * step;
  if (Math.abs(body.x) > limit) [body.x, body.vx] = [Math.sign(body.x) * 2 * limit - body.x, -body.vx];
  if (Math.abs(body.y) > limit) [body.y, body.vy] = [Math.sign(body.y) * 2 * limit - body.y, -body.vy];
}

let bytes = 0,
  encoding = 0,
  decoding = 0;
for (let tick = 0; tick < warmUp + measured; ++tick) {
  bodies.forEach(move);
  const started = performance.now();
  for (const body of bodies) {
    body.sprite.x = Math.round(body.x * 512);
    body.sprite.y = Math.round(body.y * 512);
  }
  const patch = encoder.encode();
  encoder.discardChanges();
  const encoded = performance.now();
  decoder.decode(patch);
  if (tick < warmUp) continue;
  decoding += performance.now() - encoded;
  encoding += encoded - started;
  bytes += patch.length;
}

state.sprites.forEach((sprite, index) => {
  const copy = decoder.state.sprites[index];
  if (copy.x !== sprite.x || copy.y !== sprite.y) throw new Error(`sprite ${index} was decoded wrongly`);
});
const each = bodies.length * measured;
console.log(bytes / each, (encoding * 1e6) / each, (decoding * 1e6) / each);
