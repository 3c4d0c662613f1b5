// Links to a room, and their QR codes.
import qrcode from "qrcode-generator";

import { element } from "./dom";

export function isHere(host: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(host);
}

/** `home` is the server's own word for where the page is. It counts only if ours would lead others to themselves. */
export function roomLink(room: string, home: string | null): URL {
  const link = new URL(isHere(location.hostname) && home !== null ? home : location.origin + location.pathname);
  if (room !== "main") link.searchParams.set("room", room);
  return link;
}

/** Whoever can scan it is in the room already, so it holds the password, in the part that no server sees. */
export function padLink(room: string, password: string, home: string | null): URL {
  const link = roomLink(room, home);
  link.search += link.search === "" ? "pad" : "&pad";
  if (password !== "") link.hash = new URLSearchParams({ password }).toString();
  return link;
}

export function drawCode(id: string, link: URL): void {
  const picture = element(id, SVGSVGElement);
  if (picture.dataset["link"] === link.href) return;
  picture.dataset["link"] = link.href;
  const code = qrcode(0, "M");
  code.addData(link.href);
  code.make();

  const size = code.getModuleCount();
  let squares = "";
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++)
      squares += code.isDark(row, column) ? ["M", column, " ", row, "h1v1h-1z"].join("") : "";
  }
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", squares);
  const margin = 4;
  picture.setAttribute("viewBox", [-margin, -margin, size + 2 * margin, size + 2 * margin].join(" "));
  picture.replaceChildren(path);
}
