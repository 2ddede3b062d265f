"""Disjoint sets of bodies, by union-find with path halving. A set's root is its first body."""

from atwood.kernel.declare import small
from atwood.kernel.world import World


@small
def root_of(w: World, body: int) -> int:
    bodies = w.scratch.per_body
    while bodies[body].root != body:
        bodies[body].root = bodies[bodies[body].root].root
        body = bodies[body].root
    return body


@small
def join_roots(w: World, a: int, b: int) -> None:
    a, b = root_of(w, a), root_of(w, b)
    w.scratch.per_body[max(a, b)].root = min(a, b)
