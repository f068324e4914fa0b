import type { Vec3 } from "@hindsight/client";
import { BufferGeometry, CanvasTexture, Group, Points, PointsMaterial, SRGBColorSpace } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { palette } from "../../playground/scene/palette.js";
import { toScene } from "../../playground/scene/space.js";

// After the ghosts, which are drawn through everything.
const ON_TOP = 10;
const HIDDEN_OPACITY = 0.3;

/** Paths that are so many pixels wide at any range, and by default faint where something is in front of them. */
export class Lines extends Group {
  readonly #lines: LineSegments2[];

  constructor(color: string, linewidth: number, { dashed = false, hiddenOpacity = HIDDEN_OPACITY } = {}) {
    super();
    this.#lines = [false, true].map((depthTest) => {
      const opacity = depthTest ? 1 : hiddenOpacity;
      const style = { color, linewidth, dashed, dashSize: 0.25, gapSize: 0.2, opacity };
      return new LineSegments2(undefined, new LineMaterial({ ...style, transparent: true, depthTest, depthWrite: false }));
    });
    this.renderOrder = ON_TOP;
    this.add(...this.#lines);
  }

  set(paths: Vec3[][]): void {
    const ends = paths.flatMap((path) => path.slice(1).flatMap((point, i) => [path[i] ?? point, point]));
    this.visible = ends.length > 0;
    if (!this.visible) return;
    const geometry = new LineSegmentsGeometry().setPositions(ends.flatMap((point) => toScene(point).toArray()));
    for (const line of this.#lines) {
      line.geometry.dispose();
      line.geometry = geometry;
    }
    this.#lines[0]?.computeLineDistances();
  }
}

/** Points that are so many pixels across at any range, and show through everything. */
export class Dots extends Group {
  readonly #points: Points;

  constructor(color: string, size: number) {
    super();
    const style = { color, size, map: disc(), sizeAttenuation: false, fog: false };
    this.#points = new Points(new BufferGeometry(), new PointsMaterial({ ...style, transparent: true, depthTest: false }));
    this.renderOrder = ON_TOP + 1;
    this.add(this.#points);
  }

  set(points: Vec3[]): void {
    this.visible = points.length > 0;
    this.#points.geometry.dispose();
    this.#points.geometry = new BufferGeometry().setFromPoints(points.map(toScene));
  }
}

/** Paints a white disc with a dark rim, which stands out on any ground. */
function disc(): CanvasTexture<HTMLCanvasElement> {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const context = canvas.getContext("2d");
  if (context) {
    Object.assign(context, { fillStyle: "white", strokeStyle: palette.edge, lineWidth: 5 });
    context.arc(16, 16, 13, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}
