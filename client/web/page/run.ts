// Runs the client on one match or recording, frame by frame, until that ends.
import { canvas, showView } from "./dom";
import type { Client, ClientStatus, Engine, Role } from "./engine.js";
import { Failure, sentence } from "./failure";
import { Gamepads } from "./gamepads";
import { Graphics } from "./graphics";
import { PadMenus } from "./menus";
import { Surround } from "./surround";
import { TouchPad } from "./touch";
import { TypingField } from "./typing";

/** With no frame for this long, the tab counts as hidden. */
const frameOverdueMs = 100;

export interface Plan {
  role: Role | "replay";
  /** Returns the client's error, if any. */
  start(client: Client): string;
  /** The title for such an error. */
  refusal: string;
  /** After each frame. It may throw a Failure. */
  watch?(status: ClientStatus, touch: TouchPad): void;
}

/** For scripts. Null while nothing runs. */
export let running: { client: Client; status: ClientStatus } | null = null;

function frames(step: (seen: boolean) => void, signal: AbortSignal): void {
  let last = performance.now();
  const frame = (): void => {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    step(true);
    last = performance.now();
  };
  requestAnimationFrame(frame);
  const pulse = new Worker(PULSE_URL);
  pulse.onmessage = (): void => {
    if (!signal.aborted && performance.now() - last > frameOverdueMs) step(false);
  };
  signal.addEventListener("abort", () => {
    pulse.terminate();
  });
}

/** Returns the last status, or null if `stop` was used or the player left by the page's own button. */
export async function run(engine: Engine, plan: Plan, stop: AbortSignal): Promise<ClientStatus | null> {
  const done = new AbortController();
  const { signal } = done;
  const client = new engine.Client();
  try {
    return await new Promise<ClientStatus | null>((resolve, reject) => {
      const guarded = (action: () => void): void => {
        try {
          action();
        } catch (thrown) {
          reject(thrown instanceof Error ? thrown : new Error("the client failed"));
        }
      };
      const check = (title: string, error: string): void => {
        if (error !== "") throw new Failure(title, sentence(error));
      };
      const renew = (): void => {
        guarded(() => {
          check("The graphics failed", client.renewGraphics());
        });
      };

      document.body.dataset["role"] = plan.role;
      document.body.classList.toggle("party", plan.role === "screen");
      document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
      const graphics = plan.role === "pad" ? null : new Graphics(renew, signal);
      check(plan.refusal, plan.start(client));
      const touch = new TouchPad(client, signal);
      const typing = new TypingField(client, signal);
      const menus = plan.role === "pad" ? new PadMenus(client, signal) : null;
      const gamepads = new Gamepads(client, plan.role !== "pad");
      const surround = new Surround(
        client,
        () => {
          resolve(null);
        },
        signal,
      );
      stop.addEventListener(
        "abort",
        () => {
          resolve(null);
        },
        { signal },
      );

      let shown = false;
      frames((seen) => {
        guarded(() => {
          if (gamepads.poll()) surround.showTouch(false);
          client.frame(seen && shown && graphics?.usable === true);
          const status = client.status();
          running = { client, status };
          if (status.state === "ended") resolve(status);
          if (!shown && status.state === "playing") {
            shown = true;
            showView("match");
            canvas.focus();
          }
          touch.rumble();
          surround.update(status);
          typing.update(status);
          menus?.update();
          plan.watch?.(status, touch);
        });
      }, signal);
    });
  } finally {
    done.abort();
    running = null;
    client.delete();
  }
}
