// Feeds the Gamepad API's pads to the client, and their rumble back. The client's pad 0 is the one on the screen.
import type { Client } from "./engine.js";

const maxPads = 15;
/** SDL's button for each of the standard mapping. The triggers, 6 and 7, are axes to SDL. */
const sdlButtons = [0, 1, 2, 3, 9, 10, null, null, 4, 6, 7, 8, 11, 12, 13, 14, 5];
const menuButtons = [4, 5];
const longestRumbleMs = 5000;

interface Known {
  buttons: boolean[];
  axes: number[];
  rumble: number;
}

export class Gamepads {
  private readonly known = new Map<number, Known>();

  /** Without `hasMenu`, the buttons that would open it do nothing. */
  constructor(
    private readonly client: Client,
    private readonly hasMenu: boolean,
  ) {}

  /** Returns whether a button went down. */
  poll(): boolean {
    const pads = "getGamepads" in navigator ? navigator.getGamepads() : [];
    let pressed = false;
    for (let number = 1; number <= maxPads; number++) {
      const pad = pads[number - 1];
      if (pad?.connected) pressed = this.read(number, pad) || pressed;
      else if (this.known.delete(number)) this.client.plug(number, false);
    }
    return pressed;
  }

  private read(number: number, pad: Gamepad): boolean {
    const known = this.known.get(number) ?? { buttons: [], axes: [], rumble: 0 };
    if (!this.known.has(number)) this.client.plug(number, true);
    this.known.set(number, known);

    let pressed = false;
    sdlButtons.forEach((button, index) => {
      const down = pad.buttons[index]?.pressed ?? false;
      if (
        button === null ||
        down === (known.buttons[index] ?? false) ||
        (!this.hasMenu && menuButtons.includes(button))
      )
        return;
      known.buttons[index] = down;
      pressed ||= down;
      this.client.setButton(number, button, down);
    });
    const axes = [pad.axes[0], pad.axes[1], pad.axes[2], pad.axes[3], pad.buttons[6]?.value, pad.buttons[7]?.value];
    axes.forEach((value = 0, axis) => {
      if (value !== known.axes[axis]) this.client.setAxis(number, axis, (known.axes[axis] = value));
    });

    const strength = this.client.rumble(number);
    // Firefox has none.
    const motors = pad.vibrationActuator as GamepadHapticActuator | null | undefined;
    if (strength !== known.rumble) {
      const effect = {
        duration: strength > 0 ? longestRumbleMs : 0,
        strongMagnitude: strength,
        weakMagnitude: strength,
      };
      motors?.playEffect("dual-rumble", effect).catch(() => undefined);
    }
    known.rumble = strength;
    return pressed;
  }
}
