// What lies around the canvas during a match: the tools, full screen, and who gets which key.
import { canvas, element, setText } from "./dom";
import type { Client, ClientStatus } from "./engine.js";

const idleAfterMs = 3000;

/** The browser's own, which the client would swallow. */
function isForBrowser(event: KeyboardEvent): boolean {
  return (
    event.code === "F5" ||
    event.code === "F12" ||
    ((event.ctrlKey || event.metaKey) && /^(Key[RLT]|Minus|Equal|Digit0)$/.test(event.code))
  );
}

export class Surround {
  private activeAt = performance.now();
  private fullScreen = false;
  private mayCloseByMistake = false;

  constructor(client: Client, leave: () => void, signal: AbortSignal) {
    const onClick = (id: string, action: () => void): void => {
      element(id, HTMLButtonElement).addEventListener(
        "click",
        () => {
          action();
          canvas.focus();
        },
        { signal },
      );
    };
    onClick("menu", () => {
      client.toggleMenu();
    });
    onClick("leave", leave);
    onClick("phones", () => document.body.classList.toggle("party"));
    onClick("full-screen", () => {
      client.setFullScreen(document.fullscreenElement === null);
      this.setFullScreen(document.fullscreenElement === null);
    });
    element("full-screen", HTMLElement).hidden = !document.fullscreenEnabled;
    // A browser goes full screen only at a player's word, so what the settings say from last time does not count.
    const tellClient = (): void => {
      client.setFullScreen((this.fullScreen = Boolean(document.fullscreenElement)));
    };
    tellClient();
    document.addEventListener("fullscreenchange", tellClient, { signal });
    document.addEventListener("fullscreenerror", tellClient, { signal });

    addEventListener("pointermove", () => (this.activeAt = performance.now()), { signal });
    addEventListener(
      "pointerdown",
      (event) => {
        this.activeAt = performance.now();
        if (event.pointerType === "touch") this.showTouch(true);
        if (event.target === canvas) canvas.focus();
      },
      { signal },
    );
    canvas.addEventListener(
      "contextmenu",
      (event) => {
        event.preventDefault();
      },
      { signal },
    );
    for (const kind of ["keydown", "keyup"] as const) {
      addEventListener(
        kind,
        (event) => {
          if (event.target instanceof HTMLInputElement) return;
          if (isForBrowser(event) && kind === "keydown") event.stopPropagation();
          this.mayCloseByMistake = event.ctrlKey && !isForBrowser(event);
          this.showTouch(false);
        },
        { signal, capture: true },
      );
    }
    // Ctrl is a trigger and W walks, and no page can keep the two from closing its tab.
    addEventListener(
      "beforeunload",
      (event) => {
        if (this.mayCloseByMistake) event.preventDefault();
      },
      { signal },
    );
    signal.addEventListener("abort", () => {
      this.setFullScreen(false);
    });
  }

  /** Upright, the canvas gives way to the controls, and the client learns of sizes only from the window. */
  showTouch(shown: boolean): void {
    if (document.body.classList.contains("touch") === shown) return;
    document.body.classList.toggle("touch", shown);
    dispatchEvent(new UIEvent("resize"));
  }

  update(status: ClientStatus): void {
    if (status.full_screen !== this.fullScreen) this.setFullScreen(status.full_screen);
    document.body.classList.toggle("idle", performance.now() - this.activeAt > idleAfterMs);
    if (document.body.dataset["role"] !== "pad") return;
    const seat = status.seats[0];
    const note = seat?.seat ? `Score ${String(seat.score)}` : "Waiting for a seat";
    setText("seat-name", seat?.name ?? "");
    setText("seat-note", status.state === "reconnecting" ? "Reconnecting…" : note);
  }

  private setFullScreen(full: boolean): void {
    this.fullScreen = full;
    if (!document.fullscreenEnabled || full === Boolean(document.fullscreenElement)) return;
    (full ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => undefined);
  }
}
