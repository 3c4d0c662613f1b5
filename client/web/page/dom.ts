// The page's elements, each checked for its type. Text only ever goes into them as text.

export function element<Kind extends Element>(id: string, kind: abstract new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export function setText(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export function showView(view: "lobby" | "waiting" | "match"): void {
  document.body.dataset["view"] = view;
}

/** Without a `share`, from 0 to 1, it does not say how long. */
export function showWaiting(text: string, share?: number): void {
  showView("waiting");
  setText("waiting-text", text);
  const bar = element("progress", HTMLProgressElement);
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export const canvas = element("canvas", HTMLCanvasElement);

// A browser refuses the mouse to a tab in the background, and just after Esc. SDL asks again at the next click, but
// leaves the refusal unhandled.
canvas.requestPointerLock = async (): Promise<void> => {
  try {
    await Element.prototype.requestPointerLock.call(canvas);
  } catch {
    // A phone may have no such call either.
  }
};
