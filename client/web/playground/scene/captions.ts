import * as three from "three";
import { palette } from "./palette.js";

/** A line of text at a point of the scene. */
export interface Caption {
  text: string;
  colour: string;
  at: three.Vector3;
  opacity: number;
}

const CANVAS = { width: 896, height: 48 };
// Of the screen's height, for a field of view of about 65°.
const HEIGHT = 0.04;

/** A few lines of text in the world, which walls hide. */
export class Captions extends three.Group {
  readonly #sprites: { sprite: three.Sprite; texture: three.CanvasTexture<HTMLCanvasElement>; written: string }[] = [];

  /** `zoom` shrinks them for a narrower field of view. */
  constructor(readonly zoom: number) {
    super();
  }

  show(captions: readonly Caption[]): void {
    while (this.#sprites.length < captions.length) this.#addSprite();
    this.#sprites.forEach((slot, i) => {
      const caption = captions[i];
      slot.sprite.visible = !!caption;
      if (!caption) return;
      slot.sprite.position.copy(caption.at);
      slot.sprite.material.opacity = caption.opacity;
      if (slot.written !== caption.colour + caption.text) write(slot.texture, caption);
      slot.written = caption.colour + caption.text;
    });
  }

  release(): void {
    for (const { sprite, texture } of this.#sprites) {
      texture.dispose();
      sprite.material.dispose();
    }
  }

  #addSprite(): void {
    const texture = new three.CanvasTexture(Object.assign(document.createElement("canvas"), CANVAS));
    texture.colorSpace = three.SRGBColorSpace;
    const sprite = new three.Sprite(
      new three.SpriteMaterial({ map: texture, sizeAttenuation: false, depthWrite: false, fog: false }),
    );
    sprite.scale.set(CANVAS.width / CANVAS.height, 1, 1).multiplyScalar(HEIGHT * this.zoom);
    sprite.center.y = 0;
    this.#sprites.push({ sprite, texture, written: "" });
    this.add(sprite);
  }
}

function write(texture: three.CanvasTexture<HTMLCanvasElement>, { text, colour }: Caption): void {
  const context = texture.image.getContext("2d");
  if (!context) return;
  const { width, height } = CANVAS;
  context.reset();
  context.font = `600 28px ${getComputedStyle(document.body).fontFamily}`;
  const used = Math.min(context.measureText(text).width + 28, width);
  context.fillStyle = `${palette.edge}c0`;
  context.roundRect((width - used) / 2, 2, used, height - 4, 12);
  context.fill();
  context.fillStyle = colour;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(text, width / 2, height / 2 + 1, width - 28);
  texture.needsUpdate = true;
}
