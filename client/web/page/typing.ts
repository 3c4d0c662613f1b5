// The field in which a player types for the game. It is the page's own, so phones bring up their keyboards for it.
import { canvas, element, setText } from "./dom";
import type { Client, ClientStatus, Prompt } from "./engine.js";

const form = element("typing", HTMLFormElement);
const field = element("typed", HTMLInputElement);
const audience = element("audience", HTMLButtonElement);

export class TypingField {
  private prompt: Prompt | null = null;
  private toTeam = false;

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    const on = <Kind extends keyof HTMLElementEventMap>(
      target: HTMLElement,
      kind: Kind,
      action: (event: HTMLElementEventMap[Kind]) => void,
    ): void => {
      target.addEventListener(kind, action, { signal });
    };
    on(form, "submit", (event) => {
      event.preventDefault();
      this.finish(field.value);
    });
    on(element("typing-cancel", HTMLButtonElement), "click", () => {
      this.finish(null);
    });
    on(audience, "click", () => {
      this.changeAudience();
    });
    on(field, "keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing) this.finish(null);
      if (event.key !== "Tab" || audience.hidden) return;
      event.preventDefault();
      this.changeAudience();
    });
    on(field, "input", () => {
      field.setCustomValidity(new Blob([field.value]).size > (this.prompt?.max_bytes ?? 0) ? "This is too long." : "");
    });
    on(element("chat", HTMLButtonElement), "click", () => {
      client.openChat(false);
      // A phone shows its keyboard only in answer to a touch.
      this.update(client.status());
    });
    signal.addEventListener("abort", () => (form.hidden = true));
  }

  update(status: ClientStatus): void {
    element("chat", HTMLElement).hidden = !status.chat || status.seats.length === 0;
    setText("heard", status.heard);
    const opens = status.typing !== null && this.prompt === null;
    this.prompt = status.typing;
    form.hidden = this.prompt === null;
    if (this.prompt === null) return;
    setText("typing-title", this.prompt.title);
    audience.hidden = !(this.prompt.chat && status.teams);
    if (!opens) return;
    this.toTeam = false;
    field.value = this.prompt.text;
    field.maxLength = this.prompt.max_bytes;
    field.setCustomValidity("");
    field.focus();
  }

  private changeAudience(): void {
    this.client.openChat((this.toTeam = !this.toTeam));
    field.focus();
  }

  private finish(text: string | null): void {
    this.client.finishTyping(text);
    this.prompt = null;
    form.hidden = true;
    canvas.focus();
  }
}
