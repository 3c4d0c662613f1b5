// A game's menus on a phone that is only a pad, and so has no picture to show them in.
import { element } from "./dom";
import type { Client, ItemView, MenuView } from "./engine.js";

export class PadMenus {
  private readonly list = element("menus", HTMLElement);
  private shown = "";

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      this.list.replaceChildren();
    });
  }

  update(): void {
    const menus = this.client.menus();
    const now = JSON.stringify(menus);
    if (now === this.shown) return;
    this.shown = now;
    this.list.classList.toggle(
      "modal",
      menus.some((menu) => menu.modal),
    );
    this.list.replaceChildren(...menus.flatMap((menu) => this.partsOf(menu)));
  }

  private partsOf(menu: MenuView): HTMLElement[] {
    const title = Object.assign(document.createElement("h2"), { textContent: menu.title });
    return [...(menu.title === "" ? [] : [title]), ...menu.items.map((item) => this.buttonFor(item))];
  }

  private buttonFor(item: ItemView): HTMLElement {
    const button = Object.assign(document.createElement("button"), { disabled: !item.offered });
    button.append(
      ...item.label.split("\t").map((text) => Object.assign(document.createElement("span"), { textContent: text })),
    );
    if (item.on !== null) button.setAttribute("aria-pressed", String(item.on));
    button.classList.toggle("focused", item.focused);
    button.addEventListener("click", () => {
      this.client.choose(item.widget, item.index);
    });
    return button;
  }
}
