/** The drawing, and what floats over it. */

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Layer } from "../model/sheet.ts";
import { titled } from "../model/words.ts";
import { editSheet, selectedBodies, sheet } from "../state/document.ts";
import { drawn } from "../state/engine.ts";
import {
  camera,
  fit,
  followBody,
  followed,
  followsScene,
  isHeld,
  joining,
  resize,
  showing,
  snapping,
  toggleFollowing,
  zoom,
} from "../state/viewport.ts";
import { drawSelection } from "../tools/select.ts";
import { inHand, strokes } from "../tools/toolbox.ts";
import { drawStage } from "../view/stage.ts";
import { Canvas } from "./canvas.tsx";
import { Button } from "./controls.tsx";
import { Hint, Notice, Troubles } from "./messages.tsx";
import { listen } from "./pointers.ts";
import { Welcome } from "./welcome.tsx";

const LAYERS: Layer[] = ["forces", "components", "velocity", "acceleration", "energy", "names"];
function draw() {
  const scenery = drawStage(showing.value, camera.value, { highlight: drawSelection });
  strokes.value;
  inHand.value.gesture.draw?.(scenery);
  return scenery.figure;
}

export function Stage() {
  const surface = useRef<HTMLDivElement>(null);
  const cursor = useComputed(() => (strokes.value, inHand.value.gesture.cursor?.() ?? "crosshair"));
  useLayoutEffect(() => listen(surface.current!), []);
  return (
    <main class="stage">
      <div class="view">
        <Layers />
        <div class="zoom">
          <Button
            icon="magnet"
            label="Snap"
            pressed={snapping.value}
            onClick={() => snapping.value = !snapping.value}
          />
          {drawn.value.mechanisms.length > 0 && (
            <Button
              icon="chain"
              label="Keep joints together"
              pressed={joining.value}
              onClick={() => joining.value = !joining.value}
            />
          )}
          <Follow />
          <Button icon="minus" kind="stepping" label="Zoom out" keys="−" onClick={() => zoom(0.8)} />
          <Button icon="plus" kind="stepping" label="Zoom in" keys="+" onClick={() => zoom(1.25)} />
          <Button icon="fit" label="Fit" keys="F" onClick={fit} />
        </div>
      </div>
      <div
        class="surface"
        ref={surface}
        onPointerDown={() => isHeld.value = true}
        onLostPointerCapture={() => isHeld.value = false}
        role="application"
        tabindex={0}
        aria-label="Drawing"
        aria-description="With a tool in hand, the arrow keys move its cursor and Enter clicks."
        style={{ cursor: cursor.value }}
      >
        <Canvas draw={draw} onResize={resize} />
      </div>
      <Welcome />
      <div class="messages">
        <Troubles />
        <Notice />
        <Hint />
      </div>
    </main>
  );
}

function Follow() {
  const [body] = selectedBodies.value, isOnBody = followed.value !== null;
  return body !== undefined
    ? (
      <Button
        icon="follow"
        label="Follow the selected body"
        pressed={isOnBody}
        onClick={() => followBody(isOnBody ? null : body)}
      />
    )
    : (
      <Button
        icon="follow"
        label="Keep everything in view"
        pressed={isOnBody || followsScene.value}
        onClick={toggleFollowing}
      />
    );
}

function Layers() {
  const { show } = sheet.value;
  return (
    <div class="layers" role="group" aria-label="Show">
      {LAYERS.map((layer) => (
        <Button
          key={layer}
          label={titled(layer)}
          pressed={!!show[layer]}
          onClick={() => editSheet({ show: { ...show, [layer]: !show[layer] } })}
        />
      ))}
    </div>
  );
}
