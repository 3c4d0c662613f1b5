// The sticks and buttons on the screen, which are the client's pad 0.
import { element } from "./dom";
import type { Client } from "./engine.js";

const pad = 0;
export const buttonA = 0;
/** The share of a stick's radius at which it is all the way over. */
const fullReach = 0.7;

export class TouchPad {
  /** Whether one of its buttons has been pressed, which takes a seat. */
  used = false;
  private rumbling = false;

  constructor(
    private readonly client: Client,
    private readonly signal: AbortSignal,
  ) {
    client.plug(pad, true);
    const controls = element("touch", HTMLElement);
    controls.addEventListener(
      "contextmenu",
      (event) => {
        event.preventDefault();
      },
      { signal },
    );
    for (const control of controls.querySelectorAll<HTMLElement>("[data-button], [data-axis], [data-stick]")) {
      const { button, axis, stick } = control.dataset;
      this.follow(control, (finger) => {
        if (stick !== undefined) this.moveStick(control, Number(stick), finger);
        if (axis !== undefined) client.setAxis(pad, Number(axis), finger ? 1 : 0);
        if (button !== undefined) client.setButton(pad, Number(button), finger !== null);
        this.used ||= button !== undefined;
      });
    }
  }

  tap(button: number): void {
    this.client.setButton(pad, button, true);
    this.client.setButton(pad, button, false);
  }

  /** A phone's motor is on or off. */
  rumble(): void {
    const rumbling = this.client.rumble(pad) > 0;
    if (rumbling !== this.rumbling && "vibrate" in navigator) navigator.vibrate(rumbling ? 1000 : 0);
    this.rumbling = rumbling;
  }

  /** Each control follows the one finger that came down on it, wherever that goes. Null is for letting go. */
  private follow(control: HTMLElement, change: (finger: PointerEvent | null) => void): void {
    const options = { signal: this.signal };
    let held: number | null = null;
    const hold = (finger: PointerEvent | null): void => {
      held = finger?.pointerId ?? null;
      control.classList.toggle("down", finger !== null);
      change(finger);
    };
    control.classList.remove("down");
    control.addEventListener(
      "pointerdown",
      (event) => {
        event.preventDefault();
        control.setPointerCapture(event.pointerId);
        hold(event);
      },
      options,
    );
    control.addEventListener(
      "pointermove",
      (event) => {
        if (event.pointerId === held) hold(event);
      },
      options,
    );
    for (const end of ["pointerup", "pointercancel"] as const) {
      control.addEventListener(
        end,
        (event) => {
          if (event.pointerId === held) hold(null);
        },
        options,
      );
    }
  }

  private moveStick(stick: HTMLElement, firstAxis: number, finger: PointerEvent | null): void {
    const box = stick.getBoundingClientRect();
    const reach = (box.width / 2) * fullReach;
    const x = finger ? (finger.clientX - box.left - box.width / 2) / reach : 0;
    const y = finger ? (finger.clientY - box.top - box.height / 2) / reach : 0;
    const length = Math.max(Math.hypot(x, y), 1);
    this.client.setAxis(pad, firstAxis, x / length);
    this.client.setAxis(pad, firstAxis + 1, y / length);
    stick.style.setProperty("--x", String(x / length));
    stick.style.setProperty("--y", String(y / length));
  }
}
