// Joining a live match, and having the same seats after the page is loaded again.
import type { TransportName } from "./carriers";
import { canvas, showWaiting } from "./dom";
import type { ClientStatus, Engine } from "./engine.js";
import { failureOf, unreachable } from "./failure";
import { Link } from "./link";
import { recall, remember, type Visit, type Wish } from "./memory";
import { freeSecret, holdSecret } from "./player";
import { Parcels } from "./parcels";
import { run } from "./run";
import { buttonA, type TouchPad } from "./touch";

/** For scripts. */
export let link: Link | null = null;

function visitFor(wish: Wish): Visit {
  const earlier = recall("visit");
  // A tab that was open across an upgrade has a visit without a secret.
  const secret = wish.role === "play" || wish.role === "pad" ? freeSecret(wish.name) : "";
  if (earlier?.room === wish.room && earlier.name === wish.name && earlier.role === wish.role)
    return { ...earlier, ...wish, secret: earlier.secret || secret };
  return {
    ...wish,
    secret,
    token: [...crypto.getRandomValues(new Uint8Array(32))],
    seats: [],
    touched: wish.role === "pad",
  };
}

/** Returns once the player has left, and throws a Failure if the match ends in any other way. */
export async function play(
  loading: Promise<Engine>,
  wish: Wish,
  transport: TransportName | null,
  stop: AbortSignal,
  arrived: (room: string) => void,
): Promise<void> {
  const visit = visitFor(wish);
  const way = (link = new Link(transport, loading));
  const done = new AbortController();
  const mark = visit.secret === "" ? null : holdSecret(visit.secret, visit.name, done.signal);
  let joined = false;
  let tapped = false;
  canvas.addEventListener("touchstart", () => (tapped = true), { signal: done.signal });
  let remembered = "";

  const watch = (status: ClientStatus, touch: TouchPad): void => {
    mark?.();
    if (status.state === "connecting" && way.failed) throw unreachable;
    if (status.state === "loading") showWaiting("Fetching the game's art", status.loaded);
    if (status.state === "playing") way.served();
    if (status.state !== "playing" || status.menu) return;
    // A pad takes its seat with a press, which the game does not see.
    if (!joined && visit.touched) touch.tap(buttonA);
    if (tapped && status.clicks_seat && status.seats.length === 0) {
      touch.tap(buttonA);
      visit.touched = true;
    }
    if (!joined) arrived((visit.room = status.room));
    joined = true;
    tapped = visit.quick = false;
    visit.touched ||= touch.used;
    visit.seats = status.seats.map(({ slot, keyboard }) => ({ slot, keyboard }));
    const now = JSON.stringify(visit);
    if (now !== remembered) remember("visit", visit);
    remembered = now;
  };

  try {
    // The way is found while the client loads.
    way.dial();
    const engine = await loading;
    if (stop.aborted) return;
    showWaiting("Connecting");
    const start = {
      ...visit,
      link: way,
      parcels: new Parcels(),
      server: location.host,
      touch: wish.role === "pad" || matchMedia("(pointer: coarse)").matches,
    };
    const last = await run(
      engine,
      { role: wish.role, refusal: "Cannot join", start: (client) => client.join(start), watch },
      stop,
    );
    // After these the server may still hold the seats.
    if (!["timed_out", "restarting", "unreachable", "wrong_version"].includes(last?.reason ?? ""))
      remember("visit", null);
    if (last !== null && last.reason !== "left") throw failureOf(last.reason, last.detail, wish.password !== "");
  } finally {
    done.abort();
    way.close();
    link = null;
  }
}
