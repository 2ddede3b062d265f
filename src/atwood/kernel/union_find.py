"""Disjoint sets of bodies, by union-find with path halving. A set's root is its first body."""

from atwood.kernel.declare import small
from atwood.kernel.world import World


@small
def root_of(w: World, body: int) -> int:
    roots = w.scratch.roots
    while roots[body] != body:
        roots[body] = roots[roots[body]]
        body = roots[body]
    return body


@small
def join_roots(w: World, a: int, b: int) -> None:
    a, b = root_of(w, a), root_of(w, b)
    w.scratch.roots[max(a, b)] = min(a, b)
