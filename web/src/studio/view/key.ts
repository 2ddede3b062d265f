/** The caption and the key that go under an exported figure. */

import type { Diagram, Impact } from "../model/protocol.ts";
import { colourOf, noiseOf, symbolsOf } from "./arrows.ts";
import { Figure, type Paint, textSize } from "./figure.ts";

/** A short line or a dot in some paint, and what it stands for. */
export interface KeyEntry {
  text: string;
  paint: Paint;
  dot?: boolean;
}

const ROW = 20, SAMPLE = 26, MARGIN = 12; // pixels

/** What each symbol in these diagrams stands for. With `sources`, it also names what exerts the force. */
export function forceKey(diagrams: Diagram[], impacts: Impact[], sources: boolean): KeyEntry[] {
  const entries = diagrams.flatMap((diagram) => {
    const symbols = symbolsOf(diagram);
    return diagram.forces.flatMap(({ role, source, force, torque }, k) => {
      const symbol = sources ? symbols[k] : symbols[k].replace(/[₀-₉]/g, "");
      const text = `${symbol}: ${role}${sources && source !== "world" ? ` (${source})` : ""}`;
      const acts = Math.hypot(...force, torque) > noiseOf(diagram);
      return acts ? [{ text, paint: { stroke: colourOf(role), width: 2.6 } }] : [];
    });
  });
  const isOpen = diagrams.some(({ forces }) => forces.some((each) => !each.unique));
  const footnote = isOpen ? [{ text: "* not unique: other reactions would balance too", paint: {} }] : [];
  const impulse: KeyEntry[] = impacts.length ? [{ text: "J: impulse", paint: { stroke: "purple", width: 2.6 } }] : [];
  return [...new Map(entries.map((entry) => [entry.text, entry])).values(), ...impulse, ...footnote];
}

/** A taller figure, with a caption and a key below the drawing. */
export function withKey(drawing: Figure, caption: string, entries: KeyEntry[]): Figure {
  const [width, top] = drawing.size, heading = { anchor: "start", bold: true, size: 13 } as const;
  const lines = wrapped(caption, width - 2 * MARGIN, (text) => textSize(text, heading)[0]);
  let [x, y] = [Infinity, top + ROW * lines.length - 4];
  const placed = entries.map((entry) => {
    const span = SAMPLE + textSize(entry.text, {})[0] + 2 * MARGIN;
    if (x + span > width) [x, y] = [MARGIN, y + ROW];
    x += span;
    return { ...entry, x: x - span, y };
  });
  const figure = new Figure([width, y + ROW], drawing.ground);
  figure.shapes.push(...drawing.shapes);
  figure.texts.push(...drawing.texts);
  figure.box({ low: [0, top], high: figure.size }, { fill: "card" });
  figure.line([[0, top], [width, top]], { stroke: "major" });
  lines.forEach((line, k) => figure.text([MARGIN, top + ROW * (k + 1) - 4], line, heading));
  for (const { text, paint, dot, x, y } of placed) {
    if (dot) figure.circle([x + SAMPLE / 2, y], 2.5, paint);
    else figure.line([[x, y], [x + SAMPLE, y]], paint);
    figure.text([x + SAMPLE + 6, y], text, { anchor: "start" });
  }
  return figure;
}

function wrapped(text: string, width: number, widthOf: (text: string) => number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    lines.length && widthOf(longer) <= width ? lines.splice(-1, 1, longer) : lines.push(word);
  }
  return lines;
}
