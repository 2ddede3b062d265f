import { tools } from "../tools/toolbox.ts";
import { Dialog } from "./controls.tsx";

const KEYS = [
  ["Space", "Play or pause"],
  [". and ,", "One step on, or back"],
  ["Home", "Back to the start"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+C, X, V, D", "Copy, cut, paste, duplicate"],
  ["Ctrl+A, Delete", "Select all, delete"],
  ["Ctrl+S, Ctrl+O", "Save, open"],
  ["Arrows", "Move the selection. With a tool, move its cursor"],
  ["Enter", "With a tool, click at the cursor or finish"],
  ["[ and ]", "Turn the selection by 15°, or with Shift by 1°"],
  ["+, − and F", "Zoom in, zoom out, fit"],
  ["Escape", "Give up, or deselect"],
];

const TIPS = [
  ["Scroll or pinch", "Zoom"],
  ["Right button, two fingers", "Pan"],
  ["Shift-click", "Add to the selection; on a cable, thread through a body"],
  ["Click again", "Select what lies beneath"],
  ["Double-click", "Select a whole mechanism; on a tool, keep it in hand"],
  ["Alt", "Place without snapping"],
  ["Ctrl or ⌘", "Drag a body without its mechanism"],
  ["Drop a file", "Open a scene, Algodoo's too, or add the outlines of an SVG or DXF"],
  ["A bare number", "Takes the unit that the field shows"],
  ["In any field", "Units and formulas: 30 cm, 2 lb, 2 * m1, 5 N * sin(3 rad/s * t)"],
];

const List = ({ title, rows }: { title: string; rows: string[][] }) => (
  <section>
    <h3>{title}</h3>
    <dl>
      {rows.map(([keys, deed]) => (
        <div key={keys}>
          <dt>{keys}</dt>
          <dd>{deed}</dd>
        </div>
      ))}
    </dl>
  </section>
);

export function Help({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keys and tips" kind="help" onClose={onClose}>
      <div class="scroll">
        <List title="Keys" rows={KEYS} />
        <List title="Pointer and fields" rows={TIPS} />
        <List title="Tools" rows={tools.value.flatMap(({ key, name }) => key ? [[key.toUpperCase(), name]] : [])} />
      </div>
    </Dialog>
  );
}
