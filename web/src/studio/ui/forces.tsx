/** The Forces tab: one body alone, and its ΣF = ma table. */

import { signal } from "@preact/signals";
import { Poses } from "../model/poses.ts";
import type { Diagram } from "../model/protocol.ts";
import { add, cross, DEGREE, length, sub, times, turned, type Vec, ZERO } from "../model/vectors.ts";
import { amount, degrees, figures } from "../model/words.ts";
import { selectedBodies, sheet } from "../state/document.ts";
import { frame, problems, stage } from "../state/engine.ts";
import { captionAt, exportPicture } from "../state/exports.ts";
import { palette } from "../state/theme.ts";
import { axes, poses } from "../state/viewport.ts";
import { drawFreeBody } from "../view/freebody.ts";
import { colourOf, noiseOf, symbolsOf } from "../view/arrows.ts";
import { drawBeam } from "../view/beam.ts";
import { forceKey, withKey } from "../view/key.ts";
import { surfaceAngle } from "../view/stage.ts";
import { Canvas } from "./canvas.tsx";
import { Choice, Entry, Menu } from "./controls.tsx";
import { Section, Things } from "./things.tsx";

const MOST_CHARACTERS = 6; // in a cell of a table, beside the sign

const mistyped = signal(false);
const anglesOf = (diagram: Diagram) => axes.value ?? surfaceAngle(diagram);
const present = () => frame.value.diagrams.find(({ body }) => body === selectedBodies.value[0]);

const impactsOn = (body: string) => frame.value.impacts.filter((each) => each.body === body);

function freeBody(size: Vec) {
  const diagram = present(), picture = stage.value;
  return diagram &&
    drawFreeBody(
      { picture, poses: new Poses(picture, frame.value.poses), colours: sheet.value.colours },
      diagram,
      size,
      anglesOf(diagram),
      impactsOn(diagram.body),
    );
}

function exportFreeBody(format: "svg" | "png") {
  const diagram = present();
  if (!diagram) return;
  const caption = captionAt(`Forces on ${diagram.body}`);
  return exportPicture(
    withKey(freeBody([520, 420])!, caption, forceKey([diagram], impactsOn(diagram.body), true)),
    format,
    "-free-body",
  );
}

export function Forces() {
  if (problems.value.length) {
    return (
      <Section title="">
        <p class="soft">Forces are shown once the scene has no problems.</p>
      </Section>
    );
  }
  if (!selectedBodies.value.length) {
    return (
      <Section title="">
        <p class="soft">Select a body to see it alone, with every force on it.</p>
        <Things ids={Object.keys(stage.value.values.bodies)} />
      </Section>
    );
  }
  const picture = (format: "svg" | "png") => () => exportFreeBody(format);
  return (
    <>
      <div class="alone" role="img" aria-label="Free-body diagram">
        <Canvas draw={freeBody} />
      </div>
      <div class="axes">
        <Axes />
        <Menu
          label="Export this diagram"
          icon="export"
          items={[["Export as SVG", picture("svg")], ["Export as PNG", picture("png")]]}
        />
      </div>
      {mistyped.value && <p class="error" role="alert">This is not an angle; give one in degrees, such as 30.</p>}
      <Impulses />
      <Table />
      <Beam />
    </>
  );
}

function beam(size: Vec) {
  const { internal } = frame.value, diagram = present();
  return internal && diagram ? drawBeam(internal, size, noiseOf(diagram)) : undefined;
}

function Beam() {
  const diagram = present();
  if (!frame.value.internal || !diagram) return null;
  const { internal } = frame.value,
    start = internal.start.map((each) => amount(each, "m", 3, 1e-5 * internal.position.at(-1)!));
  const picture = (format: "svg" | "png") => () =>
    exportPicture(withKey(beam([520, 420])!, captionAt(`Along ${diagram.body}`), []), format, "-along-the-bar");
  return (
    <div class="beam">
      <div class="along" role="img" aria-label="Axial force, shear force and bending moment along the bar">
        <Canvas draw={beam} />
      </div>
      <p class="soft footnote">
        From its end at ({start.join(", ")}). Tension and sagging are positive.
      </p>
      <Menu
        label="Export these diagrams"
        icon="export"
        items={[["Export as SVG", picture("svg")], ["Export as PNG", picture("png")]]}
      />
    </div>
  );
}

/** It shows fewer digits, if five would leave no gap between the table's columns. */
function Cell({ value, noise }: { value: number; noise: number }) {
  const digits = [5, 4].find((count) => figures(Math.abs(value), count, noise).length <= MOST_CHARACTERS) ?? 3;
  return <td title={figures(value, 9, noise)}>{figures(value, digits, noise)}</td>;
}

function Axes() {
  const diagram = present();
  const options: [string, string][] = [["surface", "Axes along the surface"], ["level", "Level axes"], [
    "any",
    "Axes at an angle",
  ]];
  const choose = (way: string) =>
    axes.value = way === "surface" ? undefined : way === "level" ? 0 : poses.value.angle(diagram?.body) || 30 * DEGREE;
  function type(text: string) {
    const number = text.replace(/°|deg/, "").replace("−", "-");
    mistyped.value = !number.trim() || !Number.isFinite(+number);
    if (!mistyped.value) axes.value = +number * DEGREE;
  }
  return (
    <>
      <Choice
        label="Axes"
        value={axes.value === undefined ? "surface" : axes.value ? "any" : "level"}
        options={options}
        onChoose={choose}
      />
      <Entry
        label="Angle of the axes"
        value={diagram ? degrees(anglesOf(diagram)) : ""}
        invalid={mistyped.value}
        onCommit={type}
      />
    </>
  );
}

/** An impact takes no time, so it is no force: its impulses sum to the change in momentum. */
function Impulses() {
  const diagram = present(), impacts = diagram ? impactsOn(diagram.body) : [];
  if (!impacts.length) return null;
  const sum = impacts.reduce((so, each) => add(so, each.impulse), ZERO);
  const noise = 1e-9 * Math.max(...impacts.map(({ impulse }) => length(impulse)));
  const cells = (vector: Vec) =>
    [length(vector), ...turned(vector, -anglesOf(diagram!))].map((value, k) => <Cell key={k} {...{ value, noise }} />);
  return (
    <table class="numbers" aria-label={`Impact on ${diagram!.body}`}>
      <thead>
        <tr>
          <th scope="col">
            Impact <small>{amount(impacts[0].time, "s")}</small>
          </th>
          {["Size", "x", "y"].map((name) => (
            <th scope="col" key={name}>
              {name} <small>N·s</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {impacts.map(({ role, source, impulse }, k) => (
          <tr key={k}>
            <th scope="row">
              <b class="symbol" style={{ borderColor: palette.value.purple }}>J</b>
              <span>
                {role} <small>{source}</small>
              </span>
            </th>
            {cells(impulse)}
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">{stage.value.free.includes(diagram!.body) ? "ΣJ = Δp" : "ΣJ"}</th>
          {cells(sum)}
        </tr>
      </tfoot>
    </table>
  );
}

function Table() {
  const diagram = present();
  if (!diagram) return null;
  const { forces, centre, mass, inertia, acceleration, angular_acceleration } = diagram;
  const angle = anglesOf(diagram), noise = noiseOf(diagram), isFree = stage.value.free.includes(diagram.body);
  const symbols = symbolsOf(diagram);
  const moments = forces.map(({ force, point, torque }) => torque + cross(sub(point, centre), force));
  const cells = (vector: Vec, moment: number) =>
    [length(vector), ...turned(vector, -angle), moment].map((value, k) => <Cell key={k} {...{ value, noise }} />);
  return (
    <>
      <table class="numbers" aria-label={`Forces on ${diagram.body}`}>
        <thead>
          <tr>
            <th scope="col">Force</th>
            {[["Size", "N"], ["x", "N"], ["y", "N"], ["Moment", "N·m"]].map(([name, unit]) => (
              <th scope="col" key={name}>
                {name} <small>{unit}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {forces.map(({ role, source, force, unique }, k) => (
            <tr key={k}>
              <th scope="row">
                <b class="symbol" style={{ borderColor: palette.value[colourOf(role)] }}>{symbols[k]}</b>
                <span>{role}{unique ? "" : " *"} {source !== "world" && <small>{source}</small>}</span>
              </th>
              {cells(force, moments[k])}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">ΣF, Στ</th>
            {cells(
              forces.reduce((sum, each) => add(sum, each.force), ZERO),
              moments.reduce((sum, each) => sum + each, 0),
            )}
          </tr>
          {isFree && (
            <tr>
              <th scope="row">m·a, I·α</th>
              {cells(times(acceleration, mass), inertia * angular_acceleration)}
            </tr>
          )}
        </tfoot>
      </table>
      <p class="soft footnote">
        {isFree
          ? `m = ${amount(mass, "kg")}, a = ${
            amount(length(acceleration), "m/s2", 5, noise / mass)
          }. Moments are about the centre of mass.`
          : "It is fixed or driven: whatever holds it takes up the sum."}
        {forces.some((each) => !each.unique) && " * Not unique: other reactions would balance too."}
      </p>
    </>
  );
}
