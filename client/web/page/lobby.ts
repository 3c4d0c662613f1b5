// The front of the page: the rooms, the form for joining, and the link to send.
import { element, setText, showView } from "./dom";
import type { Role } from "./engine.js";
import { type Failure, unreachable } from "./failure";
import { drawCode, isHere, roomLink } from "./invite";
import type { Wish } from "./memory";
import { fetchLobby, type ListedRoom, type Lobby, reloadIfUpgraded } from "./server";

const refreshMs = 2000;
const maxNameBytes = 32;

const fields = {
  room: element("room", HTMLInputElement),
  name: element("name", HTMLInputElement),
  password: element("password", HTMLInputElement),
};

function part(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export class LobbyView {
  private lobby: Lobby | null = null;
  private room: string;
  private failure: Failure | null = null;
  private listed = "";
  private answering = true;

  constructor(wish: Wish, join: (wish: Wish) => void) {
    this.room = wish.room;
    this.fill(wish);
    element("join", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      const choice = event.submitter?.getAttribute("value") ?? "play";
      const quick = choice === "quick";
      const role = quick ? "play" : (choice as Role);
      join({
        room: this.room,
        name: fields.name.value.trim(),
        password: fields.password.value,
        role,
        ticket: wish.ticket,
        quick,
      });
    });
    fields.room.addEventListener("input", () => {
      this.room = fields.room.value.trim().toLowerCase() || "main";
      this.draw();
    });
    fields.name.addEventListener("input", () => {
      fields.name.setCustomValidity(
        new Blob([fields.name.value.trim()]).size > maxNameBytes ? "This name is too long." : "",
      );
    });
    element("copy", HTMLButtonElement).addEventListener("click", () => {
      this.copy();
    });
    setInterval(() => {
      if (document.body.dataset["view"] !== "lobby" || document.hidden || document.body.classList.contains("static"))
        return;
      void reloadIfUpgraded();
      void this.refresh();
    }, refreshMs);
  }

  /** The page's address for others, if the server has named one. */
  get home(): string | null {
    return this.lobby?.link ?? null;
  }

  fill(wish: Wish): void {
    this.room = wish.room;
    fields.name.value = wish.name;
    fields.password.value = wish.password;
  }

  show(failure: Failure | null): void {
    showView("lobby");
    this.failure = failure;
    this.draw();
    if (failure?.field !== undefined) fields[failure.field].select();
  }

  async refresh(): Promise<void> {
    try {
      const lobby = await fetchLobby();
      // A proxy may answer as a static host would while the server is away.
      if (lobby === null && this.lobby !== null) throw unreachable;
      this.lobby = lobby;
      if (this.failure === unreachable && !this.answering) this.failure = null;
      this.answering = true;
      document.body.classList.toggle("static", this.lobby === null);
      if (this.lobby === null) setText("tagline", "The replay viewer. A recording that you open stays on this device.");
    } catch {
      this.answering = false;
      this.failure ??= unreachable;
    }
    this.draw();
  }

  private draw(): void {
    element("failure", HTMLElement).hidden = this.failure === null;
    setText("failure-title", this.failure?.title ?? "");
    setText("failure-text", this.failure?.message ?? "");
    for (const id of ["join", "invite"]) element(id, HTMLElement).hidden = this.lobby === null;
    if (this.lobby === null) return;

    setText("server-name", this.lobby.name);
    if (document.body.dataset["view"] === "lobby") document.title = this.lobby.name;
    const chosen = this.lobby.rooms.find((room) => room.name === this.room);
    if (chosen === undefined && document.activeElement !== fields.room) fields.room.value = this.room;
    fields.room.placeholder = this.lobby.on_demand ? "Or type a name, for a room of your own" : "Or type a room's name";
    element("password-field", HTMLElement).hidden = chosen?.password === false && this.failure?.field !== "password";
    element("quick", HTMLElement).hidden = !this.lobby.on_demand && this.lobby.rooms.length < 2;
    this.drawRooms(this.lobby.rooms);

    const link = roomLink(this.room, this.home);
    const shown = element("invite-link", HTMLInputElement);
    if (shown.value !== link.href) shown.value = link.href;
    document.body.classList.toggle("here", isHere(link.hostname));
    drawCode("invite-code", link);
  }

  /** The buttons are kept for as long as the same rooms are there, so that they keep the focus. */
  private drawRooms(rooms: ListedRoom[]): void {
    const list = element("rooms", HTMLElement);
    const names = rooms.map((room) => room.name).join();
    if (names !== this.listed) list.replaceChildren(...rooms.map((room) => this.roomButton(room.name)));
    this.listed = names;
    rooms.forEach((room, index) => {
      const players = part("em", room.players === 0 ? "Nobody yet" : `${String(room.players)} playing`);
      players.classList.toggle("busy", room.players > 0);
      const button = list.children.item(index);
      button?.setAttribute("aria-pressed", String(room.name === this.room));
      button?.replaceChildren(
        part("strong", room.game),
        part("span", room.name + (room.password ? " · password" : "")),
        players,
      );
    });
  }

  private roomButton(name: string): HTMLButtonElement {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "room" });
    button.addEventListener("click", () => {
      this.room = name;
      fields.room.value = "";
      this.draw();
    });
    return button;
  }

  private copy(): void {
    element("invite-link", HTMLInputElement).select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- A page on plain http has no other way.
    setText("copy", document.execCommand("copy") ? "Copied" : "Copy");
    setTimeout(() => {
      setText("copy", "Copy");
    }, refreshMs);
  }
}
