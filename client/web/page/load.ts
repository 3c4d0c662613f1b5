// Loads the compiled client, its fonts and its settings.
import { canvas } from "./dom";
import { counted } from "./download";
import createEngine, { type Engine } from "./engine.js";
import engineUrl from "./engine.wasm";
import { Failure } from "./failure";

/** Where the client keeps client.json. The browser's database stands behind it. */
const settingsFolder = "/home/web_user/.config";

async function instantiate(
  imports: WebAssembly.Imports,
  progress: (share: number) => void,
): Promise<WebAssembly.Instance> {
  const response = await fetch(engineUrl);
  if (!response.ok) throw new Error(response.statusText);
  const body = counted(response, (bytes) => {
    progress(Math.min(bytes / ENGINE_BYTES, 0.99));
  });
  // A static host may not know the type.
  const typed = new Response(body, { headers: { "Content-Type": "application/wasm" } });
  return (await WebAssembly.instantiateStreaming(typed, imports)).instance;
}

export async function loadEngine(progress: (share: number) => void): Promise<Engine> {
  const fonts = Promise.allSettled(["16px Play", "bold 16px Play"].map((font) => document.fonts.load(font)));
  const engine = await new Promise<Engine>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object => {
      instantiate(imports, progress).then(done, reject);
      return {};
    };
    createEngine({ canvas, instantiateWasm }).then(resolve, reject);
  }).catch((cause: unknown) => {
    throw typeof WebAssembly === "undefined" || cause instanceof WebAssembly.CompileError
      ? new Failure(
          "This browser cannot run the game",
          "It needs WebAssembly, as in Chrome 95, Firefox 100 or Safari 15.2 and later.",
        )
      : new Failure("The game did not load", "The download broke off. Load the page again.");
  });

  engine.FS.mkdir(settingsFolder);
  try {
    engine.FS.mount(engine.FS.filesystems.IDBFS, { autoPersist: typeof indexedDB !== "undefined" }, settingsFolder);
    await new Promise<void>((resolve) => {
      engine.FS.syncfs(true, () => {
        resolve();
      });
    });
  } catch {
    // A browser that stores nothing still plays.
  }
  await fonts;
  progress(1);
  return engine;
}
