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

/** The one that last had this name, or else the oldest, of those that no tab is using; or else a new one. */
export function freeSecret(name: string): string {
  const free = storedPlayers().filter((player) => Math.abs(Date.now() - player.marked) > inUseForMs);
  const random = [...crypto.getRandomValues(new Uint32Array(8))].map((part) => part.toString(16).padStart(8, "0"));
  // Starting with the time keeps them in order of age.
  return (free.find((player) => player.name === name) ?? free[0])?.secret ?? Date.now().toString(36) + random.join("");
}

/** Marks it until `done`. A hidden tab's timers are slowed, so its frames should call what this returns. */
export function holdSecret(secret: string, name: string, done: AbortSignal): () => void {
  let last = 0;
  const store = (marked: number): void => {
    last = marked;
    try {
      localStorage.setItem(prefix + secret.slice(0, 12), JSON.stringify({ secret, name, marked } satisfies Player));
    } catch {
      // A browser that stores nothing plays as a guest.
    }
  };
  const mark = (): void => {
    if (Math.abs(Date.now() - last) >= markEveryMs) store(Date.now());
  };
  const release = (): void => {
    store(0);
  };
  const timer = setInterval(mark, markEveryMs);
  addEventListener("pagehide", release, { signal: done });
  done.addEventListener("abort", () => {
    clearInterval(timer);
    release();
  });
  mark();
  return mark;
}
