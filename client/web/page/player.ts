// The secrets by which this browser's players are known. Each open tab has one to itself, so two tabs are two players,
// and a tab that is opened after a crash finds the one that it had. A page on plain http can take no locks, so a tab
// marks its secret as in use again and again.

interface Player {
  secret: string;
  name: string;
  /** When it was last marked, in milliseconds since 1970. */
  marked: number;
}

const markEveryMs = 500;
const inUseForMs = 3000;
const prefix = "tickhall.player.";

function storedPlayers(): Player[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .sort()
      .map((key) => JSON.parse(localStorage.getItem(key) ?? "") as Player);
  } catch {
    return [];
  }
}

/**
 * Of those that no tab is using, one that last had this name, and first a killed tab's. A new name is the same player
 * renamed, unless this browser has several names: then it is another person's.
 */
export function freeSecret(name: string): string {
  const players = storedPlayers();
  const free = players.filter((player) => Math.abs(Date.now() - player.marked) > inUseForMs);
  const named = free.filter((player) => player.name === name);
  const renamed = new Set(players.map((player) => player.name)).size === 1 ? free[0] : undefined;
  const random = [...crypto.getRandomValues(new Uint32Array(8))].map((part) => part.toString(16).padStart(8, "0"));
  // Starting with the time keeps them in order of age.
  const fresh = Date.now().toString(36) + random.join("");
  return (named.find((player) => player.marked !== 0) ?? named[0] ?? renamed)?.secret ?? fresh;
}

/** Marks it until `done`. A hidden tab's timers are slowed, so its frames should call what this returns. */
export function holdSecret(secret: string, name: string, done: AbortSignal): () => void {
  let last = 0;
  // Frames and timers can still run after `pagehide`, and a page that the browser kept can come back.
  let held = true;
  const store = (marked: number): void => {
    last = marked;
    try {
      localStorage.setItem(prefix + secret.slice(0, 12), JSON.stringify({ secret, name, marked } satisfies Player));
    } catch {
      // A browser that stores nothing plays as a guest.
    }
  };
  const mark = (): void => {
    if (held && Math.abs(Date.now() - last) >= markEveryMs) store(Date.now());
  };
  const release = (): void => {
    held = false;
    store(0);
  };
  const timer = setInterval(mark, markEveryMs);
  addEventListener("pagehide", release, { signal: done });
  addEventListener("pageshow", () => (held = true), { signal: done });
  done.addEventListener("abort", () => {
    clearInterval(timer);
    release();
  });
  mark();
  return mark;
}
