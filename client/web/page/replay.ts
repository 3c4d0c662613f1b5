// Opening a recording, from a file or a URL.
import { showWaiting } from "./dom";
import { counted } from "./download";
import type { Engine } from "./engine.js";
import { Failure } from "./failure";
import { run } from "./run";

/** It is held in memory. */
const maxBytes = 1 << 30;
const tooLarge = new Failure(
  "The recording is too large",
  "A browser opens up to 1 GiB. The desktop client has no limit.",
);

export async function fetchRecording(address: string, stop: AbortSignal): Promise<File> {
  const failure = (text: string): Failure => new Failure("Cannot fetch the recording", text);
  try {
    const url = new URL(address, location.href);
    if (url.origin !== location.origin) {
      throw failure(
        "This page loads nothing from other sites. Download the file and drop it here, or put it beside the page.",
      );
    }
    const response = await fetch(url, { signal: stop });
    if (!response.ok) throw failure(`The site answered ${String(response.status)} for ${address}.`);
    const size = Number(response.headers.get("Content-Length"));
    if (size > maxBytes) throw tooLarge;
    const body = counted(response, (bytes) => {
      showWaiting("Fetching the recording", size > 0 ? bytes / size : undefined);
    });
    return new File([await new Response(body).blob()], url.pathname.slice(url.pathname.lastIndexOf("/") + 1));
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : failure("Its address is wrong, or the download broke off.");
  }
}

/** The client's messages name the file, so it keeps its name, in a folder that holds nothing else. */
async function store(engine: Engine, file: File, prefix: string): Promise<string> {
  if (file.size > maxBytes) throw tooLarge;
  const name = prefix + (/^\.*$/.test(file.name) ? "recording" : file.name);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Failure("Cannot open the recording", `${name} cannot be read. Is it a folder?`);
  });
  engine.FS.chdir("/tmp");
  engine.FS.writeFile(name, new Uint8Array(bytes), { canOwn: true });
  return name;
}

export interface Viewing {
  file: File;
  ghost?: File | undefined;
  seek: number;
}

export async function watchRecording(engine: Engine, { file, ghost, seek }: Viewing, stop: AbortSignal): Promise<void> {
  if (stop.aborted) return;
  showWaiting("Opening the recording");
  const name = await store(engine, file, "");
  let ghostName = "";
  try {
    if (ghost) ghostName = await store(engine, ghost, "ghost of ");
    await run(
      engine,
      { role: "replay", refusal: "Cannot open the recording", start: (client) => client.replay(name, ghostName, seek) },
      stop,
    );
  } finally {
    engine.FS.unlink(name);
    if (ghostName !== "") engine.FS.unlink(ghostName);
  }
}
