"""Takes one island through a substep, in as many parts as it needs.

Parts end on a binary grid of the substep. A part is cut short at a landing, and is undone and halved if it
stepped over a change or its solve failed. Each kind of retry has a budget; what is let through is noted as a lapse.
"""

import math

from atwood.kernel.breaking import break_overloaded, next_to_break
from atwood.kernel.changes import has_changed_mode, roughness
from atwood.kernel.declare import kernel, small
from atwood.kernel.impacts import has_arrivals, resolve_impacts
from atwood.kernel.jams import judge_failure
from atwood.kernel.landings import CLEAR, first_landing
from atwood.kernel.limits import (
    CALM_STEPS,
    LEAST_HALVINGS,
    LEAST_LANDINGS,
    MOST_HALVINGS,
    MOST_RETRIES,
    MOST_SPLITS,
    WORK,
)
from atwood.kernel.paths import drive_island, first_driven
from atwood.kernel.rattle import drift, kick
from atwood.kernel.records import NOTHING
from atwood.kernel.report import fail, note, time_at
from atwood.kernel.rows import store_grips
from atwood.kernel.scratch import Island
from atwood.kernel.splitting import parts_needed, phase_of
from atwood.kernel.stops import refresh_stops
from atwood.kernel.vectors import length
from atwood.kernel.world import Status, World

MOST_CUTS = 8  # of one part
MOST_DRIFTS = 16
MOST_FAILURES = 4  # halvings for failed solves, in one substep
CALM_SHARE = 0.4  # of the present parts


@kernel
def advance(w: World, island: Island, span: float) -> None:
    """Step an island through `span` of the substep (1: all of it)."""
    retries = min(WORK // (1 + rows_expected(w, island)), MOST_RETRIES)
    landings, halvings = max(retries, LEAST_LANDINGS), retries if retries >= LEAST_HALVINGS else 0
    failures = MOST_FAILURES if halvings else 0
    splits = depth = splits_of(w, island)
    done = most_parts = island.mode_bound = 0.0
    while done < span and w.status == Status.DONE:
        grid = 1.0 / (1 << depth)
        end = min(span, (math.floor(done / grid) + 1) * grid)
        island.time, island.part = time_at(w, done), (end - done) * w.substep
        keep(w, island)
        solved, share = drift_to_landing(w, island, landings > 0)
        if share < 1.0:
            end, landings = done + share * (end - done), landings - 1
        if not solved and not (failures and depth < MOST_HALVINGS):
            judge_failure(w, island)
        learn = (end - done) * (1 << splits) > 1e-3
        store_grips(w, island, learn)
        rough = roughness(w, island)
        refresh_stops(w, island)
        kicked = kick(w, island, time_at(w, end), learn)
        if not (solved and kicked) and failures and depth < MOST_HALVINGS:
            undo(w, island)
            failures, depth = failures - 1, depth + 1
            continue
        parts = parts_needed(w, island, max(1.0, CALM_SHARE * (1 << splits)))
        if parts > 1 << splits and splits < MOST_SPLITS:
            undo(w, island)
            splits = min(splits_for(parts), splits + 2)  # an estimate from too long a part may be wild
            depth, island.mode_bound = max(depth, splits), 0.0
            continue
        if not kicked:
            judge_failure(w, island)
        breaks = next_to_break(w, island) != NOTHING
        if (rough > 1.0 or breaks or has_changed_mode(w, island)) and depth < MOST_HALVINGS:
            if halvings:
                undo(w, island)
                halvings, depth = halvings - 1, depth + 1
                continue
            note(w, w.progress.lapses.changes, island)
        check_pace(w, island, parts)
        if breaks:
            break_overloaded(w, island)
        done, most_parts = end, max(most_parts, parts)
        if has_arrivals(w, island):
            resolve_impacts(w, island, False)
        while depth > splits and (done * (1 << (depth - 1))) % 1.0 == 0.0 and not 0.2 < rough <= 1.0:
            depth -= 1
    remember_splits(w, island, splits, most_parts)


@small
def rows_expected(w: World, island: Island) -> int:
    rows = island.end_joint - island.first_link
    for i in range(island.first_contact, island.end_contact):
        rows += 3 if w.contacts[w.island_contacts[i]].touching else 0
    return rows


@kernel
def drift_to_landing(w: World, island: Island, may_cut: bool) -> tuple[bool, float]:
    """Drift, shortening the part to its first landing. Returns whether it solved, and the share of the part kept."""
    solved, kept = True, 1.0
    for attempt in range(MOST_DRIFTS):
        solved = drift(w, island)
        share = first_landing(w, island, may_cut and attempt < MOST_CUTS)
        if share == CLEAR:
            return solved, kept
        if attempt < MOST_DRIFTS - 1:
            island.part, kept = island.part * share, kept * share
    note(w, w.progress.lapses.landings, island)
    return solved, kept


@kernel
def keep(w: World, island: Island) -> None:
    drive_island(w, island, island.time)
    for i in range(island.first_member, island.end_member):
        body = w.bodies[w.members[i]]
        body.start, body.kept_habit = body.now, body.habit
    for i in range(island.first_link, island.end_link):
        w.kept_links[w.island_links[i]] = w.links[w.island_links[i]]
    for i in range(island.first_contact, island.end_contact):
        w.kept_contacts[w.island_contacts[i]] = w.contacts[w.island_contacts[i]]


@kernel
def undo(w: World, island: Island) -> None:
    for i in range(island.first_member, island.end_member):
        body = w.bodies[w.members[i]]
        body.now, body.habit = body.start, body.kept_habit
    for i in range(island.first_link, island.end_link):
        w.links[w.island_links[i]] = w.kept_links[w.island_links[i]]
    for i in range(island.first_contact, island.end_contact):
        w.contacts[w.island_contacts[i]] = w.kept_contacts[w.island_contacts[i]]


@kernel
def check_pace(w: World, island: Island, parts: float) -> None:
    """Add an accepted part to its bodies' travel, and own up if even the finest split is too coarse."""
    for i in range(island.first_member, first_driven(island)):
        body = w.bodies[w.members[i]]
        speed = length(body.mean_velocity) + length(body.mean_velocity - body.start.velocity)
        spin = abs(body.mean_spin) + abs(body.mean_spin - body.start.spin)
        body.travel += island.part * (speed + body.swing * spin)
        if not math.isfinite(body.travel + length(body.now.velocity) + length(body.now.position) + body.now.spin):
            fail(w, Status.DIVERGED, w.members[i])
    if parts * phase_of(w) > 1 << MOST_SPLITS:
        fail(w, Status.TOO_FAST, w.members[island.first_member])
    elif parts > 1 << MOST_SPLITS:
        note(w, w.progress.lapses.splits, island)


@small
def splits_of(w: World, island: Island) -> int:
    splits = 0
    for i in range(island.first_member, first_driven(island)):
        splits = max(splits, w.bodies[w.members[i]].habit.splits)
    return splits


@small
def splits_for(parts: float) -> int:
    splits = 0
    while parts > 1 << splits and splits < MOST_SPLITS:
        splits += 1
    return splits


@kernel
def remember_splits(w: World, island: Island, splits: int, parts: float) -> None:
    calm = 0
    if splits > 0 and parts <= max(1.0, CALM_SHARE * (1 << splits)):
        for i in range(island.first_member, first_driven(island)):
            habit = w.bodies[w.members[i]].habit
            calm = max(calm, habit.calm + 1 if habit.splits == splits else 0)
    if calm > CALM_STEPS:
        splits, calm = min(splits - 1, splits_for(parts)), 0
    for i in range(island.first_member, first_driven(island)):
        habit = w.bodies[w.members[i]].habit
        habit.splits, habit.calm = splits, calm
