// deno-fmt-ignore-file
/** Generated from src/atwood/studio/protocol.py, which explains each field: python -m atwood.studio.typescript */

import type { Data, Scene } from "./scene.ts";
import type { Vec } from "./vectors.ts";

export type MarkOf<Name> = Extract<Mark, { mark: Name }>;

export interface Anchor {
  body: string | null;
  point: Vec;
}

export interface Force {
  source: string;
  role: string;
  force: Vec;
  point: Vec;
  torque: number;
  unique: boolean;
}

export interface Diagram {
  body: string;
  time: number;
  centre: Vec;
  mass: number;
  inertia: number;
  acceleration: Vec;
  angular_acceleration: number;
  forces: Force[];
  free: boolean;
}

export interface Impact {
  time: number;
  body: string;
  source: string;
  role: string;
  impulse: Vec;
  point: Vec;
  angular_impulse: number;
}

export interface Problem {
  path: (string | number)[];
  text: string;
}

export interface Facts {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
}

export interface Simple {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  type: "number" | "flag" | "text";
}

export interface Choice {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  type: "choice";
  options: string[];
}

export interface Several {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  type: "pair" | "list" | "named";
  item: Field;
}

export interface Group {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  type: "group";
  fields: Record<string, Field>;
}

export interface Kinds {
  about: string;
  default: unknown;
  required?: boolean;
  unit?: string;
  reads?: string;
  pick?: string;
  approximation?: string;
  likely?: number | string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  type: "kinds";
  kinds: Record<string, Group>;
}

export interface Catalogue {
  scene: Group;
  materials: string[];
  examples: Record<string, Data>;
}

export interface Draft {
  id: string;
  scene: Scene;
  time: number;
  stamp: string | null;
  saved: boolean;
}

export interface Greeting {
  catalogue: Catalogue;
  key: string;
  host: boolean;
  mostBytes: number;
  file: string | null;
  stamp: string;
  scene?: Scene | null;
  trouble?: string;
  address?: string;
  draft: Draft | null;
  replay: string[];
}

export interface Way {
  stops: [Anchor, number][];
  slack: boolean;
}

export interface Waterlines {
  dry: Vec[][];
  carried: Vec[][];
}

export interface Picture {
  marks: Mark[];
  parts: string[];
  poses: number[];
}

export interface Slider {
  value: number;
  unit: string;
  min: number | null;
  max: number | null;
  slides: boolean;
}

export interface HullArc {
  centre: Vec;
  start: Vec;
  sweep: number;
}

export interface Hull {
  corners: [Vec, number][];
  sides: [Vec, Vec][];
  arcs: HullArc[];
  plane: boolean;
}

export interface Values {
  bodies: Record<string, Data>;
  elements: Record<string, Data>;
}

export interface Mechanism {
  bodies: string[];
  anchored: boolean;
}

export interface Arrangement {
  poses: Record<string, number[]>;
  frames: Record<string, number[]>;
  travels: Record<string, number>;
  start: Record<string, number>;
}

export interface Stage {
  marks: Mark[];
  parts: string[];
  poses: number[];
  assembled: Record<string, number[]>;
  mechanisms: Mechanism[];
  freedom: string[];
  hulls: Record<string, Hull>;
  defaults: Data;
  swings: Record<string, string>;
  noise: Record<string, number>;
  step: number;
  start: number;
  free: string[];
  masses: Record<string, number>;
  approximations: Record<string, string[]>;
  measures: string[];
  values: Values;
  parameters: Record<string, Slider>;
}

export interface Loaded {
  stage: Stage;
  problems: Problem[];
  live: string[];
}

export interface Energy {
  moving: number;
  turning: number;
  gravity: number;
  total: number;
  start: number;
  work: number;
  lost: number;
  causes: Record<string, number>;
}

export interface Reading {
  name: string;
  of: string;
  unit: string;
  about: string;
  value: number | null;
}

export interface Surface {
  other: string;
  static: number;
  kinetic: number;
  note: string;
}

export interface InternalForces {
  start: Vec;
  position: number[];
  axial_force: number[];
  shear_force: number[];
  bending_moment: number[];
}

export interface Snapshot {
  time: number;
  poses: number[];
  cords: Record<string, Way>;
  liquids: Record<string, Waterlines>;
  broken: string[];
  diagrams: Diagram[];
  motions: Record<string, [Vec, Vec]>;
  energy: Energy | null;
  impacts: Impact[];
}

export interface Series {
  values: (number | null)[];
  open: boolean;
  noise?: number;
  unit?: string;
  dimension?: string;
  problem?: string;
}

export interface Pause {
  time: number | null;
  problem?: string;
}

export interface Frame {
  time: number;
  poses: number[];
  cords: Record<string, Way>;
  liquids: Record<string, Waterlines>;
  broken: string[];
  diagrams: Diagram[];
  motions: Record<string, [Vec, Vec]>;
  energy: Energy | null;
  impacts: Impact[];
  end: number;
  arrived: boolean;
  recorded: boolean;
  measures: Reading[];
  measured: string[];
  marks: number[];
  pause: Pause | null;
  surfaces: Surface[];
  internal: InternalForces | null;
  series: Series[];
  warnings: string[];
  fault: string | null;
  refused?: string;
  stage?: Stage;
}

export interface CheckedRow {
  name: string;
  unit: string;
  value: number;
  halved: number;
  error: number;
  digits: number | null;
  throughout?: number;
  unique: boolean;
}

export interface Report {
  time: number;
  step: number;
  warnings: string[];
  sandbox: boolean;
  rows: CheckedRow[];
}

export interface Working {
  done: number;
  result: unknown;
}

export interface Still {
  poses: number[];
  cords: Record<string, Way>;
  liquids: Record<string, Waterlines>;
  broken: string[];
}

export interface Rest {
  rest: Still;
  state: Data;
  notes: string[];
}

export interface Mode {
  frequency: number;
  ratio: number;
  kind: "oscillating" | "overdamped" | "free" | "unstable";
  movers: string;
  moves: number[];
}

export interface Modes {
  rest: Still;
  modes: Mode[];
  notes: string[];
}

export interface FittedRow {
  name: string;
  value: number | string;
  text: string;
}

export interface Fitted {
  rows: FittedRow[];
  rms: string;
  notes: string[];
}

export interface Solved {
  values: (number | string)[];
  nearest: number;
  notes: string[];
}

export interface Imported {
  scene: Scene;
  picture: Picture;
  notes: string[];
}

export interface Exhibit {
  shelf: "lessons" | "benchmarks";
  topic: string;
  scene: Scene;
  picture: Picture;
}

export interface Verdict {
  failures: number;
  lines: string[];
}

export type Role =
  | "moving"
  | "fixed"
  | "driven"
  | "link"
  | "rope"
  | "load"
  | "velocity"
  | "liquid";

export type GlyphName =
  | "particle"
  | "pin"
  | "motor"
  | "weld"
  | "support"
  | "spiral"
  | "knot"
  | "eyelet"
  | "post"
  | "air"
  | "balance"
  | "positive"
  | "negative"
  | "section"
  | "outwards"
  | "inwards"
  | "field";

export type Field =
  | Simple
  | Choice
  | Several
  | Group
  | Kinds;

export type Action =
  | { action: "grab"; body: string; at: Vec }
  | { action: "pull"; to: Vec }
  | { action: "release" }
  | { action: "set"; name: string; value: number | string }
  | { action: "cut"; body: string; start: Vec; end: Vec };

export type Mark =
  | { mark: "Fields"; owner: string; electric: Vec; magnetic: number }
  | { mark: "Disc"; owner: string; centre: Anchor; radius: number; role: Role; hollow: number }
  | { mark: "Outline"; owner: string; body: string | null; points: Vec[]; role: Role; holes: Vec[][] }
  | { mark: "Trace"; owner: string; body: string | null; points: Vec[]; role: Role; width: number }
  | { mark: "Teeth"; owner: string; body: string | null; points: Vec[]; role: Role; closed: boolean; framed: boolean }
  | { mark: "Cord"; owner: string; stops: [Anchor, number][]; closed: boolean; slack: boolean }
  | { mark: "Ground"; owner: string; at: Anchor; direction: Vec }
  | { mark: "Line"; owner: string; start: Anchor; end: Anchor; role: Role }
  | { mark: "Coil"; owner: string; start: Anchor; end: Anchor }
  | { mark: "Symbol"; owner: string; at: Anchor; glyph: GlyphName; direction: Vec }
  | { mark: "Rail"; owner: string; at: Anchor; direction: Vec; limits: Vec | null }
  | { mark: "Arrow"; owner: string; at: Anchor; direction: Vec; role: Role; label: string; turns: boolean }
  | { mark: "Turn"; owner: string; at: Anchor; sense: number; role: Role; label: string }
  | { mark: "Label"; owner: string; at: Anchor; text: string };
