/**
 * The studio's own part of a scene file, under `extra.studio`. Files may come from anywhere and from any release, so
 * what does not fit is passed over, and what is not known is kept.
 */

import { type Data, getIn, type Scene, setIn } from "./scene.ts";
import type { Vec } from "./vectors.ts";

/** On a body, `at` is in its axes and from its centre of mass. */
export interface Spot {
  at: Vec;
  body?: string;
}

const POINT_COUNTS = { note: 1, trail: 1, ruler: 2, protractor: 3 };

export interface Instrument {
  kind: keyof typeof POINT_COUNTS;
  points: Spot[];
  text?: string;
}

export interface Quantity {
  of: string;
  label?: string;
  /** An angle has no dimension, so only this tells it from a plain number. */
  angle?: boolean;
}

export interface Graph {
  y: Quantity[];
  x?: Quantity;
  formula?: string;
  /** Its x and y are in SI, and `units` names those units. */
  data?: { name: string; x: number[]; y: number[]; units?: [string, string] };
  radians?: boolean;
  /** Whether its maxima, zeros, period and area are read off. */
  read?: boolean;
}

const SHOWN = { forces: true, components: false, velocity: false, acceleration: false, energy: false, names: true };
export type Layer = keyof typeof SHOWN;

export interface Sheet {
  camera?: { centre: Vec; size: Vec };
  /** Whether the view keeps the whole scene in sight. */
  follow?: boolean;
  /** The time at which Play pauses, in seconds. */
  until?: number;
  /** A condition: Play pauses at the moment that it first holds. */
  pause?: string;
  instruments: Instrument[];
  graphs: Graph[];
  show: Record<Layer, boolean>;
  colours: Record<string, number>;
}

const isText = (value: unknown) => typeof value === "string";
const isNumbers = (value: unknown) => Array.isArray(value) && value.every(Number.isFinite);
const isVec = (value: unknown) => isNumbers(value) && (value as number[]).length === 2;
const isQuantity = (value?: Data) => isText(value?.of) && isText(value?.label ?? "");

function isInstrument(item?: Data): boolean {
  const points = item?.points;
  return Array.isArray(points) && points.length === getIn(POINT_COUNTS, [item?.kind]) && isText(item?.text ?? "") &&
    points.every((spot) => isVec(spot?.at) && isText(spot.body ?? ""));
}

function isGraph(item?: Data): boolean {
  const { y, x, formula, data } = item ?? {};
  return Array.isArray(y) && y.length > 0 && y.every(isQuantity) && (!x || isQuantity(x)) && isText(formula ?? "") &&
    (!data || (isText(data.name) && isNumbers(data.x) && isNumbers(data.y) && data.x.length === data.y.length)) &&
    (data?.units === undefined || (Array.isArray(data.units) && data.units.every(isText)));
}

export function sheetOf(scene: Scene): Sheet {
  const stored = (key: string) => getIn(scene, ["extra", "studio", key]);
  const list = (key: string, fits: (item: Data) => boolean) =>
    Array.isArray(stored(key)) ? stored(key).filter(fits) : [];
  const camera = stored("camera");
  return {
    camera: isVec(camera?.centre) && isVec(camera.size) && Math.min(...camera.size) > 0 ? camera : undefined,
    follow: stored("follow") === true,
    until: Number.isFinite(stored("until")) ? stored("until") : undefined,
    pause: isText(stored("pause")) ? stored("pause") : undefined,
    instruments: list("instruments", isInstrument),
    graphs: list("graphs", isGraph),
    show: { ...SHOWN, ...stored("show") },
    colours: Object.fromEntries(
      Object.entries<number>(stored("colours") ?? {}).filter(([, tint]) => Number.isInteger(tint) && tint >= 0),
    ),
  };
}

export function withSheet(scene: Scene, changes: Partial<Sheet>): Scene {
  const asObject = (value: unknown) => value == null || value.constructor === Object ? value as Data : { kept: value };
  const extra = asObject(scene.extra);
  return setIn(scene, ["extra"], { ...extra, studio: { ...asObject(extra?.studio), ...changes } });
}

/** No name starts with a space, so instruments can be selected alongside bodies and elements. */
export const instrumentId = (index: number) => ` ${index}`;
export const instrumentIndex = (id: string) => id.startsWith(" ") ? +id : -1;
