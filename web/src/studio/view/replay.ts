import type { Picture, Snapshot } from "../model/protocol.ts";
import type { Forecast } from "../model/recording.ts";
import type { Showing } from "./stage.ts";

/** What a replay carries, from the browser or from studio/replay.py. Only the script in the same file reads it. */
export interface ReplayData extends Pick<Showing, "sheet" | "recording" | "axes"> {
  title: string;
  description: string;
  warnings: string[];
  pictures: Picture[];
  forecast?: Forecast;
  frames: (Snapshot & { picture: number })[];
}
