import { typeset } from "../../numbers.ts";
import { DEGREE } from "./vectors.ts";

/** To that many significant digits, without trailing zeros. Below `noise` a value is only rounding. */
export function figures(value: number | null, digits = 5, noise = 0): string {
  if (value === null || !Number.isFinite(value)) return "–";
  if (Math.abs(value) <= noise) return "0";
  const rounded = +value.toPrecision(digits), size = Math.abs(rounded);
  return typeset(size < 1e-4 || size >= 1e7 ? rounded.toExponential() : String(rounded));
}

export function unitSign(unit: string): string {
  const dotted = unit.replace("deg", "°").replaceAll("*", "·");
  return dotted.replace(/(?<=[a-z])\^?([23])/gi, (_, power) => "²³"[power - 2]);
}

export function amount(value: number | null, unit: string, digits = 5, noise = 0): string {
  const sign = Number.isFinite(value) ? unitSign(unit) : "";
  const number = figures(value, digits, noise);
  // Right after an exponent, the sign for degrees would read as a 0.
  return number + (!sign || (sign.startsWith("°") && /\d$/.test(number)) ? "" : " ") + sign;
}

export function quotient(above: string, below: string): string {
  if (!below || above === below) return below ? "" : above;
  if (below === "s" && /\/s\d?$/.test(above)) return above.replace(/\/s(\d?)$/, (_, power) => `/s${+(power || 1) + 1}`);
  return `${above || 1}/${/[*/]/.test(below) ? `(${below})` : below}`;
}

export function product(first: string, second: string): string {
  if (second === "s" && /\/s2?$/.test(first)) {
    return first.replace(/\/s(2?)$/, (_, power) => power ? "/s" : "").replace(/^1$/, "");
  }
  return [first, second].filter(Boolean).map((unit) => first && second && unit.includes("/") ? `(${unit})` : unit).join(
    "*",
  );
}

export const degrees = (radians: number, digits = 5) => amount(radians / DEGREE, "deg", digits, 1e-9);
export const spaced = (name: string) => name.replaceAll("_", " ");
export const titled = (name: string) => name.charAt(0).toUpperCase() + spaced(name).slice(1);
/** Declarations are written for the reference, with marks round their code. */
export const prose = (text: string) => text.replaceAll("`", "").replace(/(?<!\n)\n(?!\n)/g, " ");
