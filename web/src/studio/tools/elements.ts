/** A tool for each kind of element, whose gesture follows from the fields that the kind declares. */

import { roundStep, tidy } from "../../numbers.ts";
import { catalogue, elementKinds, isDirection, isPoint, starter } from "../model/declared.ts";
import { added, thickened } from "../model/edits.ts";
import { exactly, isRegion } from "../model/moves.ts";
import type { Field, Group } from "../model/protocol.ts";
import { type Data, getIn, setIn } from "../model/scene.ts";
import { bearing, boxAround, distance, length, sub, times, unit, type Vec } from "../model/vectors.ts";
import { amount, degrees, prose, titled } from "../model/words.ts";
import { scene } from "../state/document.ts";
import { scales, stage } from "../state/engine.ts";
import { notify } from "../state/notices.ts";
import { camera } from "../state/viewport.ts";
import { arrow } from "../view/glyphs.ts";
import { usualLength } from "../view/scales.ts";
import { threadCable } from "./cable.ts";
import { wireTool } from "./curves.ts";
import { addElement, aimAtBody, aimFromBody, isFree, radiusOf, unlessCentre, writtenOn } from "./ends.ts";
import { bodiesAt, holdersAt } from "./hits.ts";
import { meshed } from "./meshing.ts";
import { pointByPoint, type Recipe } from "./points.ts";
import { snap } from "./snap.ts";
import { type Pointer, SKETCH, type Tool } from "./tool.ts";

const KEYS: Record<string, string> = { pin: "p", rod: "r", spring: "s", cable: "a" };

const massOf = (body: string): number => getIn(stage.value.masses, [body]) || 1;
const missed = (kind: string) => notify(`There is no body there. A ${kind} needs one to act on.`);
const onBody = (pointer: Pointer, points: Vec[]) => aimAtBody(pointer, points.at(-1));

/** The numbers that a kind must be given, with likely values. */
function required(kind: string, group: Group): Data {
  const numbers = Object.entries(group.fields).filter(([, field]) => field.type === "number" && field.required);
  return { kind, ...Object.fromEntries(numbers.map(([name, field]) => [name, field.likely ?? starter(field)])) };
}

/** Ends on two bodies, or on one and the world. */
function span(kind: string, base: Data): Recipe {
  return {
    hints: ["Drag from a body to another, or to a fixed point. Or click one end.", "Click the other end."],
    aim: onBody,
    sketch({ figure, camera }, [start, end]) {
      figure.line([start, end].map(camera.toScreen), SKETCH);
      return amount(distance(start, end), "m", 4);
    },
    make(points) {
      const ends = points.map((at) => ({ at, body: holdersAt(at)[0] }));
      if (ends[0].body === ends[1].body) ends[1].body = holdersAt(ends[1].at)[1];
      const [a, b] = ends[0].body && (isFree(ends[0].body) || !isFree(ends[1].body)) ? ends : ends.toReversed();
      const far = distance(a.at, b.at),
        { fields } = elementKinds()[kind],
        sags = "through" in fields && !isFree(a.body);
      if (!a.body && !sags) return missed(kind);
      // What hangs between two fixed points is given some slack, and a post if it has no body to start from.
      const [held, body] = a.body
        ? [scene.value, a.body]
        : added(scene.value, "bodies", "post", { position: a.at, fixed: true });
      addElement(kind, {
        ...{
          ...base,
          a: body,
          b: b.body,
          at_a: a.body && unlessCentre(a.body, a.at),
          at_b: unlessCentre(b.body, b.at),
        },
        length: sags ? +(1.2 * far).toPrecision(2) : undefined,
        stiffness: "stiffness" in fields ? `${roundStep(40 * massOf(body) / far)} N/m` : undefined, // to sag by a fifth
      }, held);
    },
  };
}

/** At one point, through the two bodies that are there, or through the one and the world. */
function joint(name: string, base: Data): Recipe {
  const joins = "b" in elementKinds()[base.kind].fields;
  return {
    hints: [
      joins ? "Click where two bodies overlap to join them, or on one body to join it to the world." : "Click a body.",
    ],
    aim: onBody,
    make([at]) {
      const [a, b] = holdersAt(at).sort((one, other) => +isFree(other) - +isFree(one));
      a ? addElement(name, { ...base, a, b: joins ? b : undefined, at: writtenOn(a, at) }) : missed(name);
    },
  };
}

/** From a point of a body, along a direction or a vector. */
function aimed(kind: string, base: Data, name: string, field: Field): Recipe {
  const valueOf = ([start, end]: Vec[]): Vec => {
    const size = distance(start, end) * camera.value.scale / usualLength(camera.value.size) * (scales.value[0] || 10);
    return exactly(times(unit(sub(end, start)), isDirection(field) ? 1 : +size.toPrecision(2)));
  };
  return {
    hints: [`Drag from a body along the ${name}, or click the body.`, `Click to set the ${name}.`],
    aim: aimFromBody,
    sketch({ figure, camera }, points) {
      arrow(figure, points.map(camera.toScreen), "accent");
      return `${field.unit ? `${amount(tidy(length(valueOf(points))), field.unit)} at ` : ""}${
        degrees(bearing(valueOf(points)), 4)
      }`;
    },
    make(points) {
      // A slot is cut in the body behind the one that runs in it.
      const [a, behind] = holdersAt(points[0]), b = "path" in elementKinds()[kind].fields ? behind : undefined;
      a ? addElement(kind, { ...base, a, b, [name]: valueOf(points), at: unlessCentre(a, points[0]) }) : missed(kind);
    },
  };
}

/** What takes a drag coefficient is given a likely one, and air for it to act in. */
function onWhole(kind: string, base: Data, a: string) {
  const { shape } = scene.value.bodies![a];
  if (!("coefficient" in elementKinds()[kind].fields)) return addElement(kind, { ...base, a });
  if (!shape || shape.kind === "plane") return addElement(kind, { ...base, ...catalogue.examples[kind], a });
  const airy = setIn(
    thickened(scene.value, [a]),
    ["world", "air_density"],
    scene.value.world?.air_density || "1.225 kg/m3",
  );
  addElement(kind, { ...base, a, coefficient: shape.sphere ? 0.47 : 1 }, airy);
}

/** On one body or between two, as wholes. */
function picked(kind: string, base: Data, count: number): Recipe {
  return {
    hints: count > 1 ? ["Click the first of the two bodies.", "Click the second."] : ["Click a body."],
    aim: ({ world }) => ({ at: world }),
    make(points) {
      const found = points.map((at) => bodiesAt(at, 6)[0]);
      const [a, b] = radiusOf(found[1]) && !radiusOf(found[0]) ? found.toReversed() : found;
      if (!a || (count > 1 && (!b || a === b))) return count > 1 ? notify("Click two different bodies.") : missed(kind);
      if (count === 1) return onWhole(kind, base, a);
      const [readied, fields] = meshed(kind, a, b);
      addElement(kind, { ...base, a, b, ...fields }, readied);
    },
  };
}

function region(kind: string, base: Data): Recipe {
  return {
    hints: ["Drag from corner to corner, or click one corner.", "Click the opposite corner."],
    aim: (pointer) => snap(pointer),
    sketch: ({ figure, camera }, points) => figure.box(boxAround(points.map(camera.toScreen)), SKETCH),
    make(points) {
      const { low: [left, bottom], high: [right, surface] } = boxAround(points);
      addElement(kind, { ...base, left, right, bottom, surface }, thickened(scene.value, stage.value.free));
    },
  };
}

function toolFor(kind: string, group: Group): Tool {
  const { fields } = group, base = required(kind, group), all = Object.entries(fields);
  const tool = (shelf: string, recipe: Recipe | Tool["begin"]): Tool => ({
    name: titled(kind),
    group: shelf,
    about: prose(group.about.split("\n\n")[0]),
    key: KEYS[kind],
    begin: recipe instanceof Function ? recipe : (done) => pointByPoint(recipe, done),
  });
  const stops = all.find(([, field]) => field.type === "list" && getIn(field.item, ["fields", "around"]));
  const vector = all.find(([, field]) =>
    isDirection(field) || field.type === "pair" && field.required && !isPoint(field)
  );
  if (stops) return tool("Joints", (done) => threadCable(kind, stops[0], done));
  if (fields.at_a && fields.at_b) return tool("Joints", span(kind, base));
  if (fields.at?.required || (fields.on_a && !vector)) return tool("Joints", joint(kind, base));
  if (vector) return tool(isDirection(vector[1]) ? "Joints" : "Loads", aimed(kind, base, ...vector));
  if (isRegion(fields)) return tool("Loads", region(kind, base));
  if (fields.a) {
    return fields.b?.required ? tool("Joints", picked(kind, base, 2)) : tool("Loads", picked(kind, base, 1));
  }
  return tool("Loads", {
    hints: ["Click anywhere to add it."],
    make: () => addElement(kind, { kind, ...catalogue.examples[kind] }),
  });
}

export function elementTools(): Tool[] {
  const motor = joint("motor", { kind: "pin", motor: { speed: "30 rpm" } });
  const tools = Object.entries(elementKinds()).map(([kind, group]) => toolFor(kind, group));
  return tools.flatMap((tool) => tool.name === "Slot" ? [tool, wireTool] : [tool]).toSpliced(1, 0, {
    name: "Motor",
    group: "Joints",
    about: "A pin that turns at a set speed.",
    key: "m",
    begin: (done) => pointByPoint(motor, done),
  });
}
