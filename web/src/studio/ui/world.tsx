/** What the inspector shows while nothing is selected. */

import { catalogue } from "../model/declared.ts";
import { GROUPS, setIn } from "../model/scene.ts";
import { instrumentId } from "../model/sheet.ts";
import { prose } from "../model/words.ts";
import { commit, editSheet, scene, sheet } from "../state/document.ts";
import { drawn, frame } from "../state/engine.ts";
import { Entry } from "./controls.tsx";
import { Fields } from "./fields.tsx";
import { Tables } from "./tables.tsx";
import { Section, Things } from "./things.tsx";
import { problemAt } from "./troubles.tsx";
import { Variables } from "./variables.tsx";

export function Approximations() {
  const notes = Object.entries(drawn.value.approximations).flatMap(([name, texts]) =>
    texts.map((text) => [name, text])
  );
  const byText = new Map(
    notes.map(([, text]) => [text, notes.filter((each) => each[1] === text).map(([name]) => name)]),
  );
  if (!byText.size) return null;
  return (
    <details class="model">
      <summary>
        <b>Approximations.</b> Part of this scene is a model, and not an exact law.
      </summary>
      {[...byText].map(([text, names]) => (
        <p key={text}>
          <b>{names.slice(0, 3).join(", ")}:</b> {prose(text)}
        </p>
      ))}
    </details>
  );
}

function Pause() {
  const problem = sheet.value.pause && frame.value.pause?.problem;
  return (
    <div class="field text">
      <span>Pause when</span>
      <Entry
        label="Pause when"
        value={sheet.value.pause ?? ""}
        placeholder="ball.y < 0"
        invalid={!!problem}
        onCommit={(text) => editSheet({ pause: text.trim() || undefined })}
      />
      {problem
        ? <p class="error" role="alert">{problem}</p>
        : <p class="about">Play pauses at the moment that this first holds.</p>}
    </div>
  );
}

export function SceneFields() {
  const { fields } = catalogue.scene, { bodies, elements, description = "" } = scene.value;
  const ids = [
    ...Object.keys({ ...bodies, ...elements }),
    ...sheet.value.instruments.map((_, index) => instrumentId(index)),
  ];
  const others = Object.keys(fields).filter((name) => ![...GROUPS, "world", "title", "description"].includes(name));
  const world = fields.world as typeof catalogue.scene, [main, ...rest] = Object.keys(world.fields);
  const isTroubled = [...rest.map((name) => ["world", name]), ...others.map((name) => [name])].some((path) =>
    problemAt(path, true)
  );
  return (
    <>
      <Section title="About this scene">
        <Entry
          label="Description"
          value={description}
          placeholder="What does it show?"
          multiline
          onCommit={(text) => commit(setIn(scene.value, ["description"], text || undefined))}
        />
      </Section>
      {ids.length > 0 && (
        <Section title="In it">
          <Things ids={ids} />
        </Section>
      )}
      {drawn.value.freedom.length > 0 && (
        <Section title="Mobility">
          <p class="soft">{drawn.value.freedom.join(". ")}. Only joints count: not cables, ropes or contacts.</p>
        </Section>
      )}
      <Approximations />
      <Section title="World">
        <Fields group={world} paths={[["world"]]} names={[main]} />
        <Pause />
      </Section>
      <Variables />
      <Tables />
      <details class="more" open={isTroubled || undefined}>
        <summary>More</summary>
        <Fields group={world} paths={[["world"]]} names={rest} />
        <Fields group={catalogue.scene} paths={[[]]} names={others} />
      </details>
    </>
  );
}
