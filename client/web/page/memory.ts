// What the page remembers. The client keeps its own settings.
import type { Role, SeatPlace } from "./engine.js";

export interface Wish {
  room: string;
  name: string;
  password: string;
  role: Role;
  ticket: string;
  /** The server chooses the room. */
  quick: boolean;
}

/** A match that this tab is in, with what it takes to have the same seats again. */
export interface Visit extends Wish {
  token: number[];
  secret: string;
  seats: SeatPlace[];
  /** Whether the controls on the screen have a seat. */
  touched: boolean;
}

interface Memories {
  name: string;
  visit: Visit;
  reloadedFor: string;
}

/** Only the name outlasts the tab. Two servers may share an origin, under two paths. */
function place(key: keyof Memories): [Storage, string] {
  return key === "name" ? [localStorage, "tickhall.name"] : [sessionStorage, `tickhall.${key} ${location.pathname}`];
}

export function recall<Key extends keyof Memories>(key: Key): Memories[Key] | null {
  try {
    const [storage, name] = place(key);
    return JSON.parse(storage.getItem(name) ?? "null") as Memories[Key] | null;
  } catch {
    return null;
  }
}

export function remember<Key extends keyof Memories>(key: Key, value: Memories[Key] | null): void {
  try {
    const [storage, name] = place(key);
    storage.setItem(name, JSON.stringify(value));
  } catch {
    // A browser that stores nothing still plays.
  }
}

/** The last one used here, or else one made up. */
export function usualName(): string {
  const pick = (words: string): string => {
    const all = words.split(" ");
    return all[Math.floor(Math.random() * all.length)] ?? "";
  };
  return (
    recall("name") ??
    `${pick("Bold Brisk Calm Clever Eager Jolly Keen Lucky Merry Nimble Plucky Swift")} ${pick("Badger Crane Fox Gecko Hare Heron Lynx Mole Newt Otter Owl Wren")}`
  );
}
