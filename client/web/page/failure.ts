// Plain words for all that can go wrong.

export class Failure extends Error {
  /** `field` is the one of the form that can mend it. */
  constructor(
    readonly title: string,
    text: string,
    readonly field?: "name" | "password" | "room",
  ) {
    super(text);
  }
}

export function sentence(text: string): string {
  return text === "" ? "" : `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;
}

export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof Failure) return thrown;
  const cause = thrown instanceof Error ? sentence(thrown.message) : "";
  return new Failure("The game has stopped", `Load the page again to go on. ${cause}`);
}

export const unreachable = new Failure(
  "Cannot reach the server",
  "It may be down, or your network may be. Try again in a moment.",
);

/** By the name of an EndReason. */
const endings: Record<string, Failure | undefined> = {
  wrong_version: new Failure("This page is of another version", "Load it again. If that does not help, tell the host."),
  no_such_room: new Failure("No such room", "Check its name, or ask whoever sent you the link.", "room"),
  bad_name: new Failure("Name not accepted", "Choose another.", "name"),
  full: new Failure("No room left", "The room or the server is full. Try again in a while."),
  banned: new Failure("Banned", "The host has banned you or your address from this server."),
  draining: new Failure("Closed to new players", "The server is about to stop. Try again in a while."),
  kicked: new Failure("Removed by the host", "The host took you out of the match."),
  replaced: new Failure("Playing elsewhere", "Another tab has taken over your seat."),
  bad_ticket: new Failure("Ticket refused", "Get a new link from where you signed in."),
  restarting: new Failure("The server went down", "It did not come back in time."),
  room_closed: new Failure("Room closed", "The match is over."),
  game_failed: new Failure("The game failed", "It stopped on the server. The host's log has the cause."),
  too_many_messages: new Failure("Too much traffic", "This page sent more than the server allows."),
  timed_out: new Failure("Connection lost", "The server stopped answering, and did not come back in time."),
};

export function failureOf(reason: string, detail: string, gavePassword: boolean): Failure {
  if (reason === "wrong_password") {
    return gavePassword
      ? new Failure("Wrong password", "That was not this room's password.", "password")
      : new Failure("This room has a password", "Ask whoever sent you the link.", "password");
  }
  if (reason === "unreachable") return unreachable;
  const known = endings[reason] ?? new Failure("Disconnected", "The connection broke.");
  // The other details name the link's made-up address.
  const telling = ["kicked", "bad_ticket", "replaced", "protocol_error", "no_such_room"].includes(reason);
  return new Failure(known.title, `${known.message} ${telling ? sentence(detail) : ""}`, known.field);
}
