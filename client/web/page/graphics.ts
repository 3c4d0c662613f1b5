// The canvas's WebGL context, which the browser may lack, take away and give back.
import { canvas } from "./dom";
import { Failure } from "./failure";

interface ProvokingVertex {
  readonly FIRST_VERTEX_CONVENTION_WEBGL: number;
  provokingVertexWEBGL(convention: number): void;
}

export class Graphics {
  private readonly context: WebGL2RenderingContext;
  private lost = false;

  /** `renew` makes the client's textures and shaders anew. The client later gets this same context. */
  constructor(renew: () => void, signal: AbortSignal) {
    const context = canvas.getContext("webgl2", {
      alpha: false,
      antialias: false,
      depth: false,
      powerPreference: "high-performance",
    });
    if (context === null) {
      throw new Failure(
        "This browser has no WebGL 2",
        "The game needs it to draw. Update the browser, or turn on graphics acceleration in its settings. It can still be a pad.",
      );
    }
    this.context = context;
    this.prepare();
    canvas.addEventListener(
      "webglcontextlost",
      (event) => {
        event.preventDefault(); // Asks to have it back.
        this.lost = true;
      },
      { signal },
    );
    canvas.addEventListener(
      "webglcontextrestored",
      () => {
        this.prepare();
        renew();
        this.lost = false;
      },
      { signal },
    );
  }

  get usable(): boolean {
    return !this.lost && !this.context.isContextLost();
  }

  private prepare(): void {
    for (const name of ["EXT_color_buffer_float", "EXT_color_buffer_half_float", "WEBGL_debug_renderer_info"]) {
      this.context.getExtension(name);
    }
    // Our flat values are the same at each corner, and Metal and Direct3D are slow to take them from the last.
    const provoking = this.context.getExtension("WEBGL_provoking_vertex") as ProvokingVertex | null;
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  }
}
