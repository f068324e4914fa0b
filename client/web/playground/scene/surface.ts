export interface Surface {
  pen: CanvasRenderingContext2D;
  /** In CSS pixels, which the pen draws in too. */
  width: number;
  height: number;
}

/** Clears a 2D canvas and sizes it to its box. It returns null for one that is not shown. */
export function blank(canvas: HTMLCanvasElement): Surface | null {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext("2d");
  if (!pen || width === 0) return null;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = getComputedStyle(canvas).font;
  return { pen, width, height };
}
