"""A scene's replay, recorded with no browser. It is the page that the studio exports, with the same player."""

import json
import math
from html import escape
from typing import Any

from pydantic_core import to_json

from atwood.base.errors import SimulationError
from atwood.scene.scene import Scene
from atwood.schema.declared import Data
from atwood.studio.page import replay_parts
from atwood.studio.session import Session, Watch
from atwood.studio.snapshots import Look

MOST_FRAMES = 240
MOST_DIAGRAMS = 8  # more would hide the scene
SAMPLES_A_FRAME = 2


def replay(scene: Scene, duration: float) -> str:
    """One self-contained HTML document, which shows what the scene's `extra.studio` asks for."""
    data = json.loads(to_json(replay_data(scene, duration), inf_nan_mode="null"))
    data["frames"] = shortened(data["frames"])
    text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    head, middle, tail = replay_parts()
    return f"{head}{escape(scene.title)}{middle}{text}{tail}"


def replay_data(scene: Scene, duration: float) -> Data:
    """As web/src/studio/view/replay.ts declares it."""
    data, session = scene.to_dict(), Session()
    sheet, stage = data.get("extra", {}).get("studio", {}), session.load(data)["stage"]
    start, step = stage["start"], stage["step"]
    stride = math.ceil(duration / step / SAMPLES_A_FRAME / MOST_FRAMES)
    gap = stride * SAMPLES_A_FRAME if duration / step > MOST_FRAMES else 1
    ticks = list(range(0, round(duration / step) + 1, gap))

    texts = watched(sheet)
    series, warnings = recorded(session, start + ticks[-1] * step, texts, stride)
    frames, look = list[Data](), look_of(sheet, stage["free"])
    while len(frames) < len(ticks):
        frames += session.snapshots(ticks[len(frames) :], look)
    return {
        "title": scene.title,
        "description": data.get("description", ""),
        "warnings": [*warnings, *dict.fromkeys(n for notes in scene.approximations.values() for n in notes)],
        "sheet": sheet,
        "recording": {"texts": texts, "series": series, "start": start, "step": step, "stride": stride},
        "pictures": [frames[0]["picture"]],  # nobody edits this run, so there is no other
        "frames": [frame | {"picture": 0} for frame in frames],
    }


def recorded(session: Session, end: float, texts: list[str], stride: int) -> tuple[list[Data], list[str]]:
    """Runs to the end, in as many turns as the session needs. Gives each expression's series, and the warnings."""
    series: list[Data] = []
    while True:
        now = session.frame(
            end, Watch(texts=texts, have=len(series[0]["values"]) if series else 0, stride=stride), Look()
        )
        if now["fault"]:
            raise SimulationError(now["fault"])
        series = list(map(joined, series, now["series"])) if series else now["series"]
        if now["arrived"] and now["recorded"]:
            return series, now["warnings"]


def watched(sheet: Data) -> list[str]:
    """The expressions that its graphs and trails need."""
    texts = []
    for graph in sheet.get("graphs", ()):
        texts += [*(each["of"] for each in graph["y"]), graph.get("x", {}).get("of"), graph.get("formula")]
        if graph.get("read") and "x" not in graph:
            texts += [f"{name}({graph['y'][0]['of']})" for name in ("highest", "lowest", "period", "integral")]
    for instrument in sheet.get("instruments", ()):
        if instrument["kind"] == "trail":
            texts += [f"{instrument['points'][0]['body']}.{measure}" for measure in ("x", "y", "angle")]
    return list(dict.fromkeys(filter(None, texts)))


def look_of(sheet: Data, free: list[str]) -> Look:
    show = sheet.get("show", {})
    return Look(
        diagrams=free if show.get("forces", True) and len(free) <= MOST_DIAGRAMS else [],
        motions=free if show.get("velocity") or show.get("acceleration") else [],
        energy=show.get("energy", False),
    )


def joined(old: Data, new: Data) -> Data:
    return old | {"values": old["values"] + new["values"], "open": old["open"] or new["open"]}


def shortened(value: Any) -> Any:
    """With no more digits than the player shows."""
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in value.items()}
    if isinstance(value, list):
        return [shortened(each) for each in value]
    return float(f"{value:.9g}") if isinstance(value, float) else value
