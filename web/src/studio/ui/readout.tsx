/** The numbers under a graph: each curve's value and slope at the cursor, and the scores of what is laid over it. */

import { type Column, type Comparison, type Curves, slopeAt, spread } from "../model/curves.ts";
import type { Features } from "../model/features.ts";
import { amount, figures, product, quotient, unitSign } from "../model/words.ts";
import { palette } from "../state/theme.ts";
import type { Paint } from "../view/figure.ts";
import { DATA, FORMULA } from "../view/pens.ts";

interface Props {
  curves(): Curves;
  pens(): Paint[];
  cursor(count: number): number;
  features(curves: Curves): Features | undefined;
}

const gaps = ({ largest, rms }: ReturnType<typeof spread>, { unit, noise }: Column) =>
  `differs by at most ${amount(largest, unit, 3, noise)}, rms ${amount(rms, unit, 3, noise)}`;

/** It says how many rows it is of, and gives no number until the run has been taken as far as it can be. */
function score({ rows, isPending }: Comparison, y: Column): string {
  const found = spread(rows.length, (k) => rows[k].difference);
  if (isPending) return "is being scored: the scene is running to its last row";
  if (found.known === rows.length) return `${gaps(found, y)}, over all ${rows.length} rows`;
  if (!found.known) return `has no score yet: the run reaches none of its ${rows.length} rows`;
  return `${gaps(found, y)}, but the run reaches only ${found.known} of its ${rows.length} rows`;
}

export function Readout(props: Props) {
  const curves = props.curves(),
    { count, x, ys, formula, data } = curves,
    at = props.cursor(count),
    pens = props.pens();
  const [first] = ys;
  return (
    <dl class="readout">
      <div>
        <Term name={x.label} value={amount(x.at(at), x.unit, 5, x.noise)} />
      </div>
      {ys.map((y, k) => (
        <div class="curve" key={k}>
          <Term name={y.label} paint={pens[k]} value={amount(y.at(at), y.unit, 6, y.noise)} />
          <Term name="slope" value={amount(slopeAt(curves, y, at), quotient(y.unit, x.unit), 4)} />
        </div>
      ))}
      <ReadOff found={props.features(curves)} x={x} y={first} />
      {formula && !formula.problem && (
        <div class="score" title={formula.label}>
          <Term
            name={formula.label}
            paint={FORMULA}
            value={gaps(spread(count, (k) => first.at(k) - formula.at(k)), first)}
          />
        </div>
      )}
      {data && !data.problem && (
        <div class="score">
          <Term name={data.label} paint={DATA} value={score(data, first)} />
        </div>
      )}
      {ys.some((each) => each.open) && (
        <div class="score">
          <Term name="not unique:" value="other reactions would balance too" />
        </div>
      )}
    </dl>
  );
}

const MOST_LISTED = 5; // the latest

function ReadOff({ found, x, y }: { found?: Features; x: Column; y: Column }) {
  if (!found) return null;
  const values = {
    highest: amount(found.highest, y.unit, 6, y.noise),
    lowest: amount(found.lowest, y.unit, 6, y.noise),
    period: amount(found.period, x.unit, 6),
    area: amount(found.area, product(y.unit, x.unit), 6, y.noise),
  };
  const listed = (points: Features["zeros"]) => {
    const places = points.slice(-MOST_LISTED).map(([at]) => figures(at, 4, x.noise)).join(", ");
    return places ? `${points.length > MOST_LISTED ? "…, " : ""}${places} ${unitSign(x.unit)}` : "–";
  };
  return (
    <>
      {Object.entries(values).map(([name, value]) => (
        <div class="read" key={name}>
          <Term name={name} value={value} />
        </div>
      ))}
      {(["maxima", "zeros"] as const).map((name) => (
        <div class="listed" key={name}>
          <Term name={`${name} at`} value={listed(found[name])} />
        </div>
      ))}
    </>
  );
}

function Term({ name, value, paint }: { name: string; value: string; paint?: Paint }) {
  return (
    <>
      <dt>
        {paint && (
          <svg class="swatch" viewBox="0 0 20 6" stroke={palette.value[paint.stroke ?? paint.fill!]}>
            {paint.stroke
              ? <path d="M0 3h20" stroke-width={paint.width} stroke-dasharray={paint.dash?.join()} />
              : <path d="M10 3h.01" stroke-width="5" />}
          </svg>
        )}
        {name}
      </dt>
      <dd>{value}</dd>
    </>
  );
}
