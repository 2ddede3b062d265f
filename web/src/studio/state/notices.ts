import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  bad?: boolean;
  action?: [label: string, run: () => void];
  /** The notice goes as soon as this is false. */
  holds?: () => boolean;
}

export const notice = signal<Notice | null>(null);
const SHOWN_FOR = 6000; // ms

/** Bad news stays until it is dismissed. */
export function notify(text: string, more: Omit<Notice, "text"> = {}) {
  const own = notice.value = { text, ...more };
  if (!more.bad) setTimeout(() => notice.value === own && (notice.value = null), SHOWN_FOR);
}

export const complain = (error: unknown) =>
  notify(error instanceof Error ? error.message : String(error), { bad: true });
