export interface Surface {
  context: CanvasRenderingContext2D;
  /** In CSS pixels, which the context draws in too. */
  width: number;
  height: number;
}

/** Clears a 2D canvas and sizes it to its box. It returns null for one that is not shown. */
export function clearCanvas(canvas: HTMLCanvasElement): Surface | null {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  if (!context || width === 0) return null;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = getComputedStyle(canvas).font;
  return { context, width, height };
}
