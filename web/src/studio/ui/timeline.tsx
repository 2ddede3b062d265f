const SLOWER = [2, 4, 10, 30, 100, 300, 1000];

/** A scene with a long step, such as an orbit's, can be run much faster too. */
export function speedsFor(step: number): [number, string][] {
  const faster = Array.from(
    { length: Math.max(Math.min(Math.log10(2400 * step) + 1e-9, 12), 1) },
    (_, k) => 10 ** (k + 1),
  );
  return [
    ...[...faster.reverse(), 4, 2, 1].map((speed): [number, string] => [speed, `${speed} ×`]),
    ...SLOWER.map((share): [number, string] => [1 / share, `1/${share} ×`]),
  ];
}

const MOST_MARKS = 50; // side by side

/** Those that are not too close to one before them. */
function apart(times: number[], gap: number): number[] {
  return times.reduce<number[]>((kept, time) => time - kept.at(-1)! < gap ? kept : [...kept, time], []);
}

interface Props {
  time: number;
  start: number;
  end: number;
  step: number;
  /** The times of impacts. */
  marks?: number[];
  onSeek(time: number): void;
}

export function Timeline({ time, start, end, step, marks = [], onSeek }: Props) {
  const steps = (each: number) => Math.round((each - start) / step),
    clock = `${time.toFixed(Math.min(Math.max(4, 1 - Math.log10(step)), 12))} s`;
  return (
    <>
      <span class="clock" role="timer" aria-label="Time">{clock}</span>
      <span class="track">
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={clock}
          max={steps(end)}
          value={steps(time)}
          disabled={end <= start}
          style={{ "--share": `${100 * (time - start) / (end - start) || 0}%` }}
          onInput={({ currentTarget }) => onSeek(start + step * +currentTarget.value)}
        />
        <span class="marks">
          {apart(marks, (end - start) / MOST_MARKS).map((mark) => (
            <button
              type="button"
              key={mark}
              aria-label={`Impact before ${mark.toFixed(4)} s`}
              title="An impact"
              style={{ left: `${100 * (mark - start) / (end - start)}%` }}
              onClick={() => onSeek(mark)}
            />
          ))}
        </span>
      </span>
    </>
  );
}
