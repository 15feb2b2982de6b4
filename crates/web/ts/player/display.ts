import { type Console, HEIGHT, WIDTH } from "../console.js";

const MAX_SCALE = 8;

function context(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const found = canvas.getContext("2d", { alpha: false });
  if (!found) throw new Error("this browser has no canvas");
  return found;
}

/**
 * The picture, sharp at any size: it is enlarged by a whole number without smoothing, and the
 * browser smooths only the rest of the way, so that all pixels look equally wide.
 */
export class Display {
  readonly #small = context(
    Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }),
  );
  readonly #large: CanvasRenderingContext2D;

  constructor(canvas: HTMLCanvasElement) {
    this.#large = context(canvas);
    new ResizeObserver(() => {
      const fits = Math.round((canvas.clientHeight * devicePixelRatio) / HEIGHT);
      const scale = Math.min(Math.max(fits, 1), MAX_SCALE);
      [canvas.width, canvas.height] = [WIDTH * scale, HEIGHT * scale];
      this.#enlarge();
    }).observe(canvas);
  }

  show(nes: Console): void {
    this.#small.putImageData(new ImageData(nes.pixels(), WIDTH, HEIGHT), 0, 0);
    this.#enlarge();
  }

  /** The console's pixel that a pointer is over. */
  pixelAt({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, top, width, height } = this.#large.canvas.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    return [Math.floor(x * WIDTH), Math.floor(y * HEIGHT)];
  }

  #enlarge(): void {
    const { width, height } = this.#large.canvas;
    this.#large.imageSmoothingEnabled = false;
    this.#large.drawImage(this.#small.canvas, 0, 0, width, height);
  }
}
