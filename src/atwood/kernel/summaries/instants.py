"""Where in a macro step the summaries must look. A pulse between two of their points would otherwise go unseen."""

from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING
from atwood.kernel.summaries.records import BRACKET, MAX_IMPACTS, InstantKind, Observer
from atwood.kernel.world import World


@small
def note_instant(w: World, begin: float, end: float, kind: InstantKind) -> None:
    """Impacts are booked anyway, so the later ones of a long series need no points."""
    watch, is_impact = w.watch, kind == InstantKind.IMPACT
    if watch.records_instants and watch.instant_count < (MAX_IMPACTS if is_impact else len(watch.instants)):
        instant = watch.instants[watch.instant_count]
        instant.begin, instant.end, instant.kind = begin, end, kind
        watch.instant_count += 1
    elif watch.records_instants and kind == InstantKind.CHANGE:
        watch.lapsed = True


@kernel
def is_near_impact(w: World, place: float) -> bool:
    near = False
    for i in range(w.watch.instant_count):
        instant = w.watch.instants[i]
        if instant.kind == InstantKind.IMPACT:
            near = near or instant.begin - BRACKET <= place <= instant.end + BRACKET
    return near


@kernel
def first_unread(w: World, observer: Observer, low: float, high: float) -> float:
    """The first place between two that begins or ends an instant, or lies midway between two. Or NOTHING."""
    first, last = high, 0.0
    for i in range(w.watch.instant_count):
        instant = w.watch.instants[i]
        if instant.kind == InstantKind.ROPE and not observer.integrates:
            continue
        margin = 0.25 * (instant.end - instant.begin)  # a point so near is as good
        is_apart = i > 0 and instant.kind == InstantKind.CHANGE and instant.begin > last + margin
        for place in (0.5 * (last + instant.begin) if is_apart else low, instant.begin, instant.end):
            first = place if low + margin < place < min(first, high - margin) else first
        last = instant.end
    return first if first < high else NOTHING
