// What the page asks its server over HTTP. Each URL is relative, so that the page works under any path.
import { recall, remember } from "./memory";

export interface ListedRoom {
  name: string;
  game: string;
  players: number;
  password: boolean;
}

export interface Lobby {
  name: string;
  on_demand: boolean;
  rooms: ListedRoom[];
  /** The path of the WebSocket. */
  socket: string;
  /** The page's address for others, if ours is of no use to them. */
  link: string | null;
}

/** Null from a static host. It throws if a server should be there but does not answer. */
export async function fetchLobby(): Promise<Lobby | null> {
  const response = await fetch("lobby", { cache: "no-store" });
  if (response.status >= 500) throw new Error(response.statusText);
  return response.ok && response.headers.get("Content-Type")?.includes("json")
    ? ((await response.json()) as Lobby)
    : null;
}

/** Loads the page again if the server now has another, but only once for each, in case a cache keeps the old. */
export async function reloadIfUpgraded(): Promise<void> {
  const response = await fetch("build.txt", { cache: "no-store" }).catch(() => null);
  const build = response?.ok ? (await response.text().catch(() => BUILD)).trim() : BUILD;
  if (build === BUILD || build === recall("reloadedFor")) return;
  remember("reloadedFor", build);
  location.reload();
}
