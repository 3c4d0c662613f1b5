// What page_client.cpp gives the page, through the module that Emscripten writes.

export type Role = "play" | "spectate" | "screen" | "pad";

export interface SeatPlace {
  slot: number;
  keyboard: boolean;
}

export interface Seat extends SeatPlace {
  /** 0 until the server has granted it. */
  seat: number;
  name: string;
  score: number;
}

export interface Prompt {
  title: string;
  text: string;
  max_bytes: number;
  chat: boolean;
}

export interface ItemView {
  widget: number;
  index: number;
  label: string;
  /** Null unless it is a toggle, or an entry of a list. */
  on: boolean | null;
  offered: boolean;
  focused: boolean;
}

export interface MenuView {
  title: string;
  modal: boolean;
  items: ItemView[];
}

export interface ClientStatus {
  state: "connecting" | "loading" | "playing" | "reconnecting" | "ended";
  /** The name of an EndReason. */
  reason: string;
  detail: string;
  game: string;
  tick: number;
  seats: Seat[];
  menu: boolean;
  room: string;
  /** Whether the game has anything for a mouse or a finger to do. */
  clicks_seat: boolean;
  chat: boolean;
  /** The newest line of chat, with its speaker. */
  heard: string;
  teams: boolean;
  typing: Prompt | null;
  full_screen: boolean;
  round_trip_ms: number;
  loss: number;
  reconnects: number;
  /** The share that has come of the assets that play waits for. */
  loaded: number;
  /** Of downloads from the server. */
  asset_bytes: number;
}

/** What page_link.cpp calls. */
export interface DatagramLink {
  /** An attempt to connect begins. */
  dial(): void;
  send(datagram: Uint8Array<ArrayBuffer>): void;
  receive(): Uint8Array | undefined;
}

/** What page_cache.cpp calls. */
export interface ParcelStore {
  /** Undefined while it is still looking, and null if it has none. */
  find(hash: string): Uint8Array | null | undefined;
  keep(hash: string, bytes: Uint8Array): void;
}

export interface JoinRequest {
  link: DatagramLink;
  parcels: ParcelStore;
  server: string;
  room: string;
  name: string;
  password: string;
  role: Role;
  token: number[];
  secret: string;
  ticket: string;
  quick: boolean;
  touch: boolean;
  seats: SeatPlace[];
}

/** Pads, buttons and axes have SDL's numbers. A string that is returned is an error, unless it is empty. */
export interface Client {
  join(request: JoinRequest): string;
  /** `ghost` may be empty. */
  replay(file: string, ghost: string, seek: number): string;
  frame(seen: boolean): void;
  status(): ClientStatus;
  dump(): string;
  shown(): string;
  plug(pad: number, plugged: boolean): void;
  setButton(pad: number, button: number, down: boolean): void;
  setAxis(pad: number, axis: number, value: number): void;
  rumble(pad: number): number;
  toggleMenu(): void;
  menus(): MenuView[];
  choose(widget: number, index: number): void;
  openChat(toTeam: boolean): void;
  /** Null gives up. */
  finishTyping(text: string | null): void;
  setFullScreen(full: boolean): void;
  renewGraphics(): string;
  /** Leaves the match. */
  delete(): void;
}

export interface Engine {
  Client: new () => Client;
  FS: {
    filesystems: { IDBFS: object };
    mkdir(path: string): void;
    chdir(path: string): void;
    mount(kind: object, options: { autoPersist: boolean }, path: string): void;
    syncfs(load: boolean, done: () => void): void;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    unlink(path: string): void;
  };
}

export default function createEngine(options: {
  canvas: HTMLCanvasElement;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
}): Promise<Engine>;
