/** The Properties tab: the fields of what is selected, or of the scene. */

import { bodyGroup, elementKinds, elementsOn } from "../model/declared.ts";
import { graphOf } from "../model/instruments.ts";
import { getIn, groupOf, type Path, pathOf, setIn } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import { prose } from "../model/words.ts";
import { addGraph, kindOf } from "../state/commands.ts";
import { editSheet, pieces, scene, selectedBodies, selection, sheet } from "../state/document.ts";
import { drawn, tab } from "../state/engine.ts";
import { palette } from "../state/theme.ts";
import { tintOf } from "../view/marks.ts";
import { tint, TINTS } from "../view/palette.ts";
import { Button, Entry } from "./controls.tsx";
import { Fields } from "./fields.tsx";
import { Surfaces } from "./surfaces.tsx";
import { Section, Things } from "./things.tsx";
import { ModelTag, problemAt, Trouble } from "./troubles.tsx";
import { SceneFields } from "./world.tsx";

/** The order of a body's commonest fields. Any that is not here goes under "More". */
const SECTIONS: [string, string[]][] = [
  ["", ["mass", "material", "fixed", "shape", "thickness"]],
  ["Start", ["position", "angle", "velocity", "spin"]],
  ["Surface", ["friction", "kinetic_friction", "restitution"]],
];
export function Inspector() {
  const [id] = selection.value, bodies = selectedBodies.value;
  if (!id) return <SceneFields />;
  if (bodies.some((name) => pieces.value.includes(name))) return <Piece />;
  if (bodies.length) return <BodyFields key={bodies.join()} bodies={bodies} />;
  if (instrumentIndex(id) >= 0) return <InstrumentFields key={id} index={instrumentIndex(id)} />;
  const kind = kindOf(id), group = elementKinds()[kind], names = Object.keys(group.fields);
  const paths = selection.value.filter((each) => groupOf(scene.value, each) && kindOf(each) === kind).map((each) =>
    pathOf(scene.value, each)
  );
  const isMounting = (name: string) => !!group.fields[name].pick;
  const switches = names.filter((name) => group.fields[name].type === "text" && group.fields[name].reads);
  return (
    <div key={id}>
      <Section title="">
        <p class="soft">{prose(group.about.split("\n\n")[0])}</p>
        <ModelTag field={group} />
        <Trouble path={paths[0]} />
        <Fields
          group={group}
          paths={paths}
          names={names.filter((name) => !isMounting(name) && !switches.includes(name))}
        />
      </Section>
      {names.some(isMounting) && paths.length === 1 && (
        <Section title="Mounting">
          <Fields group={group} paths={paths} names={names.filter(isMounting)} />
        </Section>
      )}
      <details class="more" open={switches.some((name) => getIn(scene.value, [...paths[0], name])) || undefined}>
        <summary>Letting go and switching</summary>
        <Fields group={group} paths={paths} names={switches} />
      </details>
    </div>
  );
}

function Piece() {
  return (
    <Section title="">
      <p class="soft">A piece that was cut off during the run lasts until Reset. To edit pieces, cut at the start.</p>
      <Button icon="graph" worded kind="outlined" label="Measure it" onClick={() => tab.value = "Measures"} />
    </Section>
  );
}

/** In the studio a typed friction is not mixed with the other body's, as it is in a scene file. */
const FRICTION = "The coefficient of static friction: with the surface under a body, or with what lies on a floor.";

function BodyFields({ bodies }: { bodies: string[] }) {
  const group = setIn(bodyGroup(), ["fields", "friction", "about"], FRICTION),
    paths: Path[] = bodies.map((name) => ["bodies", name]),
    [first] = bodies,
    kind = kindOf(first);
  const unfit = [
    ...bodies.length > 1 ? ["position", "shape"] : [],
    ...kind === "plane" ? ["mass", "fixed", "velocity", "spin", "thickness"] : [],
    ...kind === "particle"
      ? ["angle", "spin", "friction", "kinetic_friction", "restitution", "material", "thickness"]
      : [],
    ...scene.value.bodies![first].fixed ? ["mass", "velocity", "spin", "thickness"] : [],
  ];
  const sections = SECTIONS.map(([title, names]) => ({
    title,
    names: names.filter((name) => name in group.fields && !unfit.includes(name)),
  }));
  const rest = Object.keys(group.fields).filter((name) =>
    !sections.some(({ names }) => names.includes(name)) && (bodies.length === 1 || !unfit.includes(name))
  );
  const attached = bodies.length === 1 ? elementsOn(scene.value, first) : [];
  const needsMore = rest.some((name) =>
    problemAt([...paths[0], name], true) ||
    getIn(scene.value, [...paths[0], name]) !== undefined && !unfit.includes(name)
  );
  return (
    <>
      <Trouble path={paths[0]} />
      {sections.filter(({ names }) => names.length).map(({ title, names }) => (
        <Section key={title} title={title}>
          <Fields group={group} paths={paths} names={names} />
          {names.includes("friction") && bodies.length === 1 && <Surfaces body={first} />}
        </Section>
      ))}
      {drawn.value.free.includes(first) && <Tints bodies={bodies} />}
      {attached.length > 0 && (
        <Section title="On it">
          <Things ids={attached} />
        </Section>
      )}
      <details class="more" open={needsMore || undefined}>
        <summary>More</summary>
        <Fields group={group} paths={paths} names={rest} />
      </details>
    </>
  );
}

function Tints({ bodies }: { bodies: string[] }) {
  const { colours } = sheet.value, now = tintOf({ picture: drawn.value, colours }, bodies[0]) % TINTS.length;
  return (
    <div class="field">
      <span>Colour</span>
      <span class="tints">
        {TINTS.map((name, index) => (
          <button
            type="button"
            key={name}
            aria-label={`Colour it ${name}`}
            aria-pressed={index === now}
            style={{ background: palette.value[tint(index).fill], borderColor: palette.value[tint(index).stroke] }}
            onClick={() =>
              editSheet({ colours: { ...colours, ...Object.fromEntries(bodies.map((body) => [body, index])) } })}
          />
        ))}
      </span>
    </div>
  );
}

function InstrumentFields({ index }: { index: number }) {
  const { instruments } = sheet.value, { kind, text = "", points } = instruments[index];
  const graph = graphOf(instruments[index]);
  const carriers = [...new Set(points.flatMap(({ body }) => body ? [body] : []))];
  return (
    <Section title="">
      {kind === "note"
        ? (
          <Entry
            label="Text"
            value={text}
            placeholder="Type the note"
            multiline
            focused={!text}
            onCommit={(next) => editSheet({ instruments: setIn(instruments, [index, "text"], next) })}
          />
        )
        : (
          <p class="soft">
            Drag its points to move it.{carriers.length > 0 && ` It rides with ${carriers.join(" and ")}.`}
          </p>
        )}
      {graph && <Button icon="graph" worded kind="outlined" label="Graph it" onClick={() => addGraph(graph)} />}
    </Section>
  );
}
