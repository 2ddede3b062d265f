import type { Series } from "./protocol.ts";
import type { Graph, Sheet } from "./sheet.ts";

export const MAX_SAMPLES = 60_000;

/** The samples of a run, at even times. It is plain data, which a replay carries too. */
export interface Recording {
  texts: string[];
  series: Series[];
  start: number;
  step: number;
  stride: number;
}

/** The scene's run from its start, untouched, as far as the measured data go. It is what they are scored against. */
export interface Forecast {
  recording: Recording;
  done: boolean;
}

export const POSE = ["x", "y", "angle"];

/** What the engine reads off a graph against time. It sees between the samples, so these are exact. */
export const summariesOf = ({ read, x, y }: Graph) =>
  read && !x ? ["highest", "lowest", "period", "integral"].map((name) => `${name}(${y[0].of})`) : [];

/** The expressions that the graphs and trails need. */
export function watched({ graphs, instruments }: Sheet): string[] {
  const graphed = graphs.flatMap(({ y, x, formula }) => [...y.map((each) => each.of), x?.of, formula]);
  const trailed = instruments.filter(({ kind }) => kind === "trail").map(({ points }) => points[0].body);
  const texts = [
    ...graphed,
    ...graphs.flatMap(summariesOf),
    ...trailed.flatMap((body) => POSE.map((measure) => `${body}.${measure}`)),
  ];
  return [...new Set(texts.filter((text): text is string => !!text))];
}

export const blank = (texts: string[], start = 0, step = 1): Recording => ({
  texts,
  series: [],
  start,
  step,
  stride: 1,
});
export const countOf = (recording: Recording) => recording.series[0]?.values.length ?? 0;
export const timeAt = ({ start, step, stride }: Recording, index: number) => start + index * stride * step;
export const seriesOf = ({ texts, series }: Recording, text: string): Series | undefined => series[texts.indexOf(text)];

export function indexAt({ start, step, stride }: Recording, time: number): number {
  return Math.floor((time - start) / step / stride + 1e-6);
}

/** With new samples added. The arrays grow in place, as copies would be slow. A long run drops every other sample. */
export function extended(recording: Recording, news: Series[]): Recording {
  const series = news.map((fresh, index) => {
    const old = recording.series[index] ?? { values: [] };
    for (const value of fresh.values) old.values.push(value);
    return { ...old, ...fresh, values: old.values, open: fresh.open || old.open };
  });
  if ((series[0]?.values.length ?? 0) <= MAX_SAMPLES) return { ...recording, series };
  const thinned = series.map((each) => ({ ...each, values: each.values.filter((_, index) => index % 2 === 0) }));
  return { ...recording, series: thinned, stride: 2 * recording.stride };
}

export function until(recording: Recording, time: number): Recording {
  const count = indexAt(recording, time) + 1;
  if (count >= countOf(recording)) return recording;
  return { ...recording, series: recording.series.map((each) => ({ ...each, values: each.values.slice(0, count) })) };
}
