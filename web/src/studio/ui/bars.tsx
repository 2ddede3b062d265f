/** The bars round the stage: files above, tools beside, and the clock below. */

import { useComputed } from "@preact/signals";
import { getIn, setIn } from "../model/scene.ts";
import { commit, future, past, redo, scene, sheet, undo } from "../state/document.ts";
import { drawn, frame, inTurn } from "../state/engine.ts";
import { exportCsv, exportPicture, exportReplay, stageFigure } from "../state/exports.ts";
import { importFile, openFile } from "../state/importing.ts";
import { downloadScene, fileName, isSaved, save, saveOver, startAfresh } from "../state/keeping.ts";
import { greeting } from "../state/link.ts";
import { playing, reset, seek, speed, stepBy, toggle } from "../state/player.ts";
import { dark, switchTheme } from "../state/theme.ts";
import { selectTool } from "../tools/select.ts";
import { inHand, interrupt, take, tools } from "../tools/toolbox.ts";
import { Button, Choice, type Command, Entry, Menu } from "./controls.tsx";
import { dialog } from "./dialogs.tsx";
import { Icon, Logo } from "./icons.tsx";
import { isPanelShown } from "./panel.tsx";
import { CopyLink } from "./share.tsx";
import { speedsFor, Timeline } from "./timeline.tsx";

const FILE: Command[] = [
  ["New", startAfresh],
  ["Open…", () => openFile(), "Ctrl+O"],
  ["Import SVG, DXF or Algodoo…", importFile],
  ["Save", () => inTurn(() => void save(), false), "Ctrl+S"],
  ["Download a copy", () => inTurn(downloadScene, false)],
];
const EXPORT: Command[] = [
  ["Graphed numbers as CSV", () => exportCsv(sheet.value.graphs)],
  ["Drawing as SVG", () => exportPicture(stageFigure(), "svg")],
  ["Drawing as PNG", () => exportPicture(stageFigure(), "png")],
  ["Replay as one HTML file", exportReplay],
];

export function TopBar() {
  const title = useComputed(() => scene.value.title ?? "").value, file = fileName.value, own = greeting.value!.file;
  document.title = `${title || "Untitled"} · atwood studio`;
  return (
    <header class="top">
      <span class="brand">
        <Logo />
        <span>atwood</span>
      </span>
      <Menu label="File" items={own && !file ? [...FILE, [`Save over ${own}`, saveOver]] : FILE} />
      <Menu label="Export" items={EXPORT} />
      <Button icon="gallery" worded label="Gallery" onClick={() => dialog.value = "Gallery"} />
      <CopyLink />
      <span class="title">
        <Entry
          label="Title"
          value={title}
          placeholder="Untitled"
          onCommit={(text) => commit(setIn(scene.value, ["title"], text.trim() || undefined))}
        />
        {file && <span class="soft" role="status">{file}{isSaved.value ? "" : ", edited"}</span>}
      </span>
      <Button icon="undo" label="Undo" keys="Ctrl+Z" disabled={!past.value.length} onClick={() => inTurn(undo)} />
      <Button icon="redo" label="Redo" keys="Ctrl+Y" disabled={!future.value.length} onClick={() => inTurn(redo)} />
      <i class="rule" />
      <Button
        icon={dark.value ? "sun" : "moon"}
        label={dark.value ? "Light theme" : "Dark theme"}
        onClick={switchTheme}
      />
      <Button icon="help" label="Keys and tips" keys="?" onClick={() => dialog.value = "Help"} />
      <Button
        icon="panel"
        label="Inspector"
        pressed={isPanelShown.value}
        onClick={() => isPanelShown.value = !isPanelShown.value}
      />
    </header>
  );
}

export function Toolbox() {
  const groups = [...new Set(tools.value.map(({ group }) => group))], { tool: held, locked } = inHand.value;
  return (
    <nav class="toolbox" aria-label="Tools">
      {groups.map((group) => (
        <section key={group}>
          {group && <h3>{group}</h3>}
          {tools.value.filter((tool) => tool.group === group).map((tool) => (
            <button
              type="button"
              key={tool.name}
              class={tool === held && locked ? "locked" : ""}
              aria-pressed={tool === held}
              aria-keyshortcuts={tool.key}
              title={tool.key ? `${tool.about} (${tool.key.toUpperCase()})` : tool.about}
              onClick={() => (inTurn(() => interrupt(tool), false),
                document.querySelector<HTMLElement>(".surface")!.focus())}
              onDblClick={() => inTurn(() => take(tool, true), false)}
            >
              <Icon name={tool.name.toLowerCase()} />
              {tool.name}
            </button>
          ))}
        </section>
      ))}
    </nav>
  );
}

function Clock() {
  const { time, end = time, marks } = frame.value, { start, step } = drawn.value;
  return <Timeline {...{ time, start, end, step, marks }} onSeek={seek} />;
}

export function Transport() {
  const mode = useComputed(() => getIn(scene.value, ["world", "mode"]) ?? "research").value;
  function playOrPause() {
    if (!inHand.value.tool.anyTime) interrupt(selectTool);
    toggle();
  }
  return (
    <footer class="transport">
      <Button icon="reset" label="Reset" keys="Home" onClick={() => inTurn(reset)} />
      <Button
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        keys="Space"
        kind="primary round"
        onClick={() => inTurn(playOrPause)}
      />
      <Button icon="step" label="Step" keys="." onClick={() => inTurn(() => stepBy(1))} />
      <Clock />
      <Choice
        label="Speed"
        value={speed.value}
        options={speedsFor(drawn.value.step)}
        onChoose={(chosen) => speed.value = chosen}
      />
      <Choice
        label="Mode"
        about="Research is for numbers. Sandbox puts speed first, for large scenes."
        value={mode}
        options={[["research", "Research"], ["sandbox", "Sandbox"]]}
        onChoose={(chosen) => commit(setIn(scene.value, ["world", "mode"], chosen))}
      />
      <Button
        icon="check"
        worded
        kind="outlined"
        label="Check this result"
        onClick={() => inTurn(() => dialog.value = "Check")}
      />
    </footer>
  );
}
