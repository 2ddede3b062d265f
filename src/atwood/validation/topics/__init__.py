"""Every benchmark, a file to a topic, in the order of the page."""

from atwood.validation.topics import (
    collisions,
    contact,
    convergence,
    driven,
    friction,
    gravity,
    mechanisms,
    oscillations,
    robustness,
    statics,
)

MODULES = gravity, oscillations, friction, contact, collisions, mechanisms, statics, driven, robustness, convergence
BENCHMARKS = tuple(benchmark for module in MODULES for benchmark in module.topic.benchmarks)
