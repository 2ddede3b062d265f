import { extent } from "../charts/chart.ts";
import { one, setText } from "../dom.ts";
import { clamp, format } from "../numbers.ts";
import type { PictureDescription } from "./description.ts";
import { type Memory, read } from "./machine.ts";

// Lightness rises steadily through the first, and from both ends to the middle of the second.
const GLOW = ["#10142b", "#3d2468", "#8a2d73", "#cf4a52", "#f28a2e", "#fbd04f", "#fffbd9"];
const BALANCE = ["#0b3564", "#1f76b4", "#8cc0df", "#f7f6f2", "#f0ad84", "#cc4b2f", "#701018"];
const SHADES = 256;

function shades(stops: string[]): Uint32Array {
  const colours = stops.map((stop) => [1, 3, 5].map((at) => parseInt(stop.slice(at, at + 2), 16)));
  const bytes = new Uint8ClampedArray(4 * SHADES).fill(255);
  for (let shade = 0; shade < SHADES; shade++) {
    const at = shade / (SHADES - 1) * (stops.length - 1), k = Math.min(Math.floor(at), stops.length - 2);
    bytes.set(colours[k].map((from, channel) => from + (colours[k + 1][channel] - from) * (at - k)), 4 * shade);
  }
  return new Uint32Array(bytes.buffer);
}

const RAMPS = new Map([GLOW, BALANCE].map((stops) => [stops, shades(stops)]));

/** A lattice in its own colours, or one of its numbers on a scale. Of three axes it shows the middle layer. */
export function drawPicture(figure: HTMLElement, picture: PictureDescription, memory: Memory): void {
  const { quantity } = picture, [width, height, depth] = quantity.lattice!.size;
  const first = Math.floor(depth / 2) * width * height;
  const layer = (component: number) => read(memory, quantity, component).subarray(first, first + width * height);
  const image = new ImageData(width, height);
  const paint = (put: (pixel: number, cell: number) => void) => {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) put((height - 1 - y) * width + x, y * width + x);
  };

  if (quantity.components > 1) {
    image.data.fill(255);
    for (let channel = 0; channel < quantity.components; channel++) {
      const values = layer(channel);
      paint((pixel, cell) => image.data[4 * pixel + channel] = 255 * values[cell]);
    }
  } else {
    const values = layer(0), pixels = new Uint32Array(image.data.buffer);
    const [low, high] = scaleOf(picture, values), stops = low < 0 && high > 0 ? BALANCE : GLOW;
    const ramp = RAMPS.get(stops)!, perUnit = (SHADES - 1) / (high - low || 1);
    paint((pixel, cell) => {
      pixels[pixel] = ramp[Math.round(clamp((values[cell] / quantity.size - low) * perUnit, 0, SHADES - 1))];
    });
    one(".ramp", figure).style.background = `linear-gradient(90deg, ${stops})`;
    setText(one(".low", figure), format(low, 3));
    setText(one(".high", figure), format(high, 3));
  }
  one<HTMLCanvasElement>("canvas", figure).getContext("2d")!.putImageData(image, 0, 0);
}

/** Unless the program gives the ends, they follow the values, with zero in the middle if there are both signs. */
function scaleOf({ low, high, quantity }: PictureDescription, values: ArrayLike<number>): [number, number] {
  const [least, most] = extent([values], false).map((value) => value / quantity.size), reach = Math.max(-least, most);
  return least < 0 && most > 0 ? [low ?? -reach, high ?? reach] : [low ?? least, high ?? most];
}
