// What ../pack provides.

/** Differs for each version of the page. The file build.txt holds the server's. */
declare const BUILD: string;
declare const PULSE_URL: string;
/** The size of engine.wasm, uncompressed. */
declare const ENGINE_BYTES: number;

declare module "*.wasm" {
  const url: string;
  export default url;
}

declare module "qrcode-generator" {
  export default function qrcode(
    version: 0,
    correction: "L" | "M",
  ): {
    addData(text: string): void;
    make(): void;
    getModuleCount(): number;
    isDark(row: number, column: number): boolean;
  };
}
