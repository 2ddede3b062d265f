/** The Measures tab: live values of what is selected, each of which can be graphed. */

import { amount, degrees, prose, spaced } from "../model/words.ts";
import { addGraph } from "../state/commands.ts";
import { frame, look, problems, stage } from "../state/engine.ts";
import { Button } from "./controls.tsx";
import { Section, Things } from "./things.tsx";

export function Measures() {
  const owners = look.value.measures, { bodies, elements } = stage.value.values;
  if (problems.value.length) {
    return (
      <Section title="">
        <p class="soft">Measures are shown once the scene has no problems.</p>
      </Section>
    );
  }
  return (
    <>
      <Values key={owners.join()} owners={owners} />
      {owners[0] === "world" && (
        <Section title="">
          <p class="soft">Select a body or a joint to read it, or several bodies for their totals.</p>
          <Things ids={Object.keys({ ...bodies, ...elements })} />
        </Section>
      )}
    </>
  );
}

function Values({ owners }: { owners: string[] }) {
  const { measures = [], measured = [] } = frame.value, isTotal = owners.length > 1;
  if (measured.join() !== owners.join()) return null;
  if (!measures.length) return isTotal ? <p class="soft">Totals need names without spaces or signs.</p> : null;
  return (
    <table class="numbers measures" aria-label={`${isTotal ? "Totals" : "Measures"} of ${owners.join(", ")}`}>
      <tbody>
        {measures.map(({ name, of, unit, about, value }) => {
          const quantity = isTotal ? { of, label: `${spaced(name)} of ${owners.length} bodies` } : { of };
          return (
            <tr key={name}>
              <th scope="row" title={`${of}\n${prose(about)}`}>{spaced(name)}</th>
              <td>
                {unit === "rad" && value !== null ? degrees(value, 6) : amount(value, unit, 6, stage.value.noise[unit])}
              </td>
              <td>
                <Button icon="graph" label={`Graph ${spaced(name)}`} onClick={() => addGraph({ y: [quantity] })} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
