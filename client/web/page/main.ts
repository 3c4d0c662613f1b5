// Starts the page: reads its parameters, and goes between the lobby, a match and a recording.
import type { TransportName } from "./carriers";
import { element, showWaiting } from "./dom";
import type { Role } from "./engine.js";
import { asFailure, Failure } from "./failure";
import { drawCode, padLink } from "./invite";
import { loadEngine } from "./load";
import { LobbyView } from "./lobby";
import { link, play } from "./match";
import { recall, remember, usualName, type Wish } from "./memory";
import { fetchRecording, watchRecording } from "./replay";
import { running } from "./run";

const maxParameter = 200;
const parameters = new URLSearchParams(location.search);
const transport =
  (["webrtc", "websocket"] satisfies TransportName[]).find((name) => name === parameters.get("transport")) ?? null;

/** What the link asks for, or else what this tab was doing before it was loaded again. */
function firstWish(): { wish: Wish; atOnce: boolean } {
  const room = (parameters.get("room") ?? "").trim().toLowerCase().slice(0, maxParameter) || "main";
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const visit = arrival?.type !== "navigate" && recall("visit")?.room === room ? recall("visit") : null;
  const role = (["spectate", "screen", "pad"] satisfies Role[]).find((name) => parameters.has(name));
  const name = parameters.get("name")?.trim() ?? "";
  const secrets = new URLSearchParams(location.hash.slice(1));
  const password = secrets.get("password")?.slice(0, maxParameter) ?? visit?.password ?? "";
  const ticket = secrets.get("ticket")?.trim() ?? visit?.ticket ?? "";
  const quick = parameters.has("quick");
  return {
    wish: {
      room,
      name: name || (visit?.name ?? usualName()),
      password,
      ticket,
      quick,
      role: role ?? (name ? null : visit?.role) ?? "play",
    },
    atOnce: visit !== null || role !== undefined || name !== "" || quick,
  };
}

const first = firstWish();

/** So that loading the page again leads back here, and the address bar holds a link to send. */
function showAddress(room: string): void {
  const address = new URLSearchParams({ ...(room !== "main" && { room }), ...(transport && { transport }) }).toString();
  history.replaceState(null, "", address === "" ? location.pathname : `?${address}`);
}

const lobby = new LobbyView(first.wish, (wish) => {
  showAddress(wish.room);
  join({ ...wish, name: wish.name || usualName() });
});
const lobbyKnown = lobby.refresh();

let loaded = 0;
const loading = loadEngine((share) => {
  loaded = element("preload", HTMLProgressElement).value = share;
  if (document.body.dataset["view"] === "waiting") showWaiting("Loading the game", share);
});

let current = { stop: new AbortController(), ended: Promise.resolve() };
let lastFailure: Failure | null = null;

function showLobby(failure: Failure | null): void {
  lastFailure = failure;
  lobby.show(failure);
}

/** Ends what runs, runs `activity`, and then shows the lobby. */
function begin(activity: (stop: AbortSignal) => Promise<void>): void {
  current.stop.abort();
  const stop = new AbortController();
  const before = current.ended;
  const finish = (failure: Failure | null): void => {
    if (current.stop === stop && !stop.signal.aborted) showLobby(failure);
  };
  lastFailure = null;
  showWaiting("Loading the game", loaded);
  const ended = before
    .then(() => (stop.signal.aborted ? undefined : activity(stop.signal)))
    .then(
      () => {
        finish(null);
      },
      (thrown: unknown) => {
        finish(asFailure(thrown));
      },
    );
  current = { stop, ended };
}

function join(wish: Wish): void {
  lobby.fill(wish);
  if (!parameters.has("name")) remember("name", wish.name);
  const arrived = (room: string): void => {
    if (wish.quick) showAddress(room);
    lobby.fill({ ...wish, room });
    void lobbyKnown.then(() => {
      drawCode("party-code", padLink(room, wish.password, lobby.home));
    });
  };
  begin((stop) => play(loading, wish, transport, stop, arrived));
}

function open(file: File | null | undefined): void {
  if (file) begin(async (stop) => watchRecording(await loading, { file, seek: 0 }, stop));
}

function acceptFiles(): void {
  const chooser = element("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    open(chooser.files?.item(0));
    chooser.value = "";
  });
  for (const kind of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      // A slip of the hand must not end a live match.
      if (kind === "drop" && link === null) open(event.dataTransfer?.files.item(0));
    });
  }
}

Object.assign(window, {
  tickhall: {
    dump: (): string => running?.client.dump() ?? '{"tick": 0, "entities": []}\n',
    shown: (): string => running?.client.shown() ?? "null",
    status: (): object => ({
      state: lastFailure ? "ended" : document.body.dataset["view"] === "lobby" ? "lobby" : "loading",
      ...running?.status,
      transport: link?.transport ?? null,
      error: lastFailure && `${lastFailure.title}. ${lastFailure.message}`,
    }),
  },
});

acceptFiles();
element("cancel", HTMLButtonElement).addEventListener("click", () => {
  current.stop.abort();
  showLobby(null);
});
loading.catch((thrown: unknown) => {
  showLobby(asFailure(thrown));
});

const replay = parameters.get("replay");
const seek = Number(parameters.get("seek") ?? 0);
if (replay === null) {
  if (first.atOnce) join(first.wish);
} else if (seek >= 0) {
  begin(async (stop) => {
    const engine = await loading;
    const file = await fetchRecording(replay, stop);
    const other = parameters.get("ghost");
    const ghost = other === null ? undefined : await fetchRecording(other, stop);
    await watchRecording(engine, { file, ghost, seek }, stop);
  });
} else {
  showLobby(new Failure("Cannot open the recording", "The link's seek must be a number of seconds, such as 12.5."));
}
