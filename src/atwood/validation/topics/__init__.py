"""Every benchmark, a file to a topic, in the order of the page."""

from atwood.validation.topics import (
    air,
    belts,
    cables,
    capstans,
    collisions,
    contact,
    convergence,
    curves,
    driven,
    error_control,
    friction,
    gears,
    gravitation,
    gravity,
    heavy_cables,
    liquids,
    materials,
    mechanisms,
    oscillations,
    outlines,
    pulleys,
    robustness,
    ropes,
    shapes,
    sleep,
    slicing,
    statics,
    wrapping,
)

MODULES = (
    *(gravity, oscillations, friction, materials, contact, shapes, outlines, slicing, collisions),
    *(mechanisms, curves, statics, driven),
    *(pulleys, cables, wrapping, capstans, heavy_cables, ropes, gears, belts),
    *(air, liquids, gravitation),
    *(sleep, robustness, error_control, convergence),
)
BENCHMARKS = tuple(benchmark for module in MODULES for benchmark in module.topic.benchmarks)
