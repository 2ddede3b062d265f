import { typeset } from "../numbers.ts";
import { type Belt, spins } from "./belt.ts";
import { tangentPoints, WHEELS } from "./drawing.ts";
import type { Model } from "./model.ts";

function fixed(value: number, decimals = 2): string {
  return typeset(value.toFixed(decimals));
}

/** The line x cos φ + y sin φ = r, solved for y unless it is upright. */
function line(phi: number, radius: number): string {
  if (Math.abs(Math.sin(phi)) < 1e-6) return `x = ${fixed(radius)}`;
  const slope = -Math.cos(phi) / Math.sin(phi), intercept = radius / Math.sin(phi);
  if (Math.abs(slope) < 1e-9) return `y = ${fixed(intercept, 3)}`;
  return `y = ${fixed(slope, 3)} x ${intercept < 0 ? "−" : "+"} ${fixed(Math.abs(intercept), 3)}`;
}

/** The text for each element with a `data-reading`. */
export function readings({ drive, speed, angles, dot, touching }: Model, belt: Belt): Record<string, string> {
  const [a, b] = drive.radii, point = ([x, y]: number[]) => `(${fixed(x)}, ${fixed(y)})`;
  const times = fixed(Math.max(a / b, b / a));
  const found: Record<string, string> = {
    "speed": fixed(Math.abs(speed)),
    "ratio": fixed(a / b),
    "verdict": times === fixed(1)
      ? "The wheels are the same size, so they turn at the same rate."
      : `Wheel ${a > b ? "B" : "A"} is ${times} times smaller, so it turns ${times} times as fast.`,
    "sense": drive.crossed ? "A crossed belt turns them opposite ways." : "An open belt turns them the same way.",
    "touching": touching ? "The wheels touch." : "",
    "line-pq": line(belt.phi, a),
    "line-sr": line(-belt.phi, a),
    "sign": drive.crossed ? "+" : "−",
    "phi": fixed(belt.phi * 180 / Math.PI, 1),
    "spans": fixed(belt.pieces[1].length),
    "length": fixed(belt.length),
    "dot": point(belt.pieces[dot.piece].at(dot.share)),
  };
  spins(drive, speed).forEach((spin, wheel) => {
    const name = WHEELS[wheel], radius = drive.radii[wheel], rpm = fixed(Math.abs(spin) * 30 / Math.PI, 1);
    found[`radius-${name}`] = fixed(radius);
    found[`square-${name}`] = fixed(radius ** 2);
    found[`spin-${name}`] = fixed(Math.abs(spin));
    found[`turning-${name}`] = spin ? `${rpm} turns a minute, ${spin > 0 ? "counter-" : ""}clockwise` : "At rest";
    found[`arc-${name}`] = fixed(belt.pieces[2 * wheel].length);
    found[`angle-${name}`] = fixed((angles[wheel] + 2 * Math.PI) % (2 * Math.PI));
  });
  for (const [name, at] of Object.entries(tangentPoints(belt))) found[`point-${name}`] = point(at);
  return found;
}
