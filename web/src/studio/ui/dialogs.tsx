import { signal } from "@preact/signals";
import { exporting } from "../state/exports.ts";
import { arrival } from "../state/importing.ts";
import { Check } from "./check.tsx";
import { Dialog } from "./controls.tsx";
import { Gallery } from "./gallery.tsx";
import { Help } from "./help.tsx";
import { Importing } from "./importing.tsx";

const DIALOGS = { Check, Gallery, Help };

export const dialog = signal<keyof typeof DIALOGS | null>(null);

export function Dialogs() {
  if (exporting.value !== null) {
    return (
      <Dialog title="Making the replay" kind="small" onClose={() => exporting.value = null}>
        <progress aria-label="Recorded" value={exporting.value} />
      </Dialog>
    );
  }
  if (arrival.value) return <Importing {...arrival.value} />;
  const Shown = dialog.value && DIALOGS[dialog.value];
  return Shown && <Shown onClose={() => dialog.value = null} />;
}
