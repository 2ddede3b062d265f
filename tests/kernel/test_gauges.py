"""Jacobians and second derivatives against finite differences, running the kernel's source as plain Python."""

import cmath
from types import SimpleNamespace as Record

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_scenes import seeds

from atwood.kernel import friction, gauges
from atwood.kernel.records import Base
from atwood.kernel.vectors import rotor_of

bases = st.sampled_from([base for base in Base if base != Base.PATH])


def world(q, v):
    motions = (
        Record(position=complex(x, y), angle=angle, rotor=cmath.rect(1, angle), velocity=complex(vx, vy), spin=spin)
        for (x, y, angle), (vx, vy, spin) in zip(q.reshape(2, 3), v.reshape(2, 3), strict=True)
    )
    return Record(bodies=[Record(now=motion) for motion in motions])


def random_case(seed, base):
    rng = np.random.default_rng(seed)
    anchor_a, anchor_b = (complex(*rng.uniform(-0.3, 0.3, 2)) for _ in range(2))
    turn_a, turn_b, rest = rng.uniform(-1, 1, 3)
    axis = cmath.rect(1, rng.uniform(-1, 1))
    gauge = Record(
        base=base, a=0, b=1, anchor_a=anchor_a, anchor_b=anchor_b, axis=axis, turn_a=turn_a, turn_b=turn_b, rest=rest
    )
    return gauge, rng.uniform(-1, 1, 6) * [0.3, 0.3, 4, 0.3, 0.3, 4] + [2, 0, 0, 0, 0, 0], rng.uniform(-2, 2, 6)


@given(seeds, bases)
def test_the_jacobian_is_the_gradient(seed, base):
    gauge, q, v = random_case(seed, base)
    _, along, lever_a, lever_b = gauges.read(world(q, v), gauge)
    slopes = [
        (gauges.value(world(q + d, v), gauge) - gauges.value(world(q - d, v), gauge)) / 2e-6 for d in 1e-6 * np.eye(6)
    ]
    assert [along.real, along.imag, lever_a, -along.real, -along.imag, lever_b] == pytest.approx(slopes, abs=1e-8)
    assert gauges.rate(world(q, v), gauge) == pytest.approx(np.dot(slopes, v), abs=1e-7)


@given(seeds, bases)
def test_the_curvature_is_the_second_derivative_in_free_motion(seed, base):
    gauge, q, v = random_case(seed, base)
    later, earlier = (gauges.rate(world(q + time * v, v), gauge) for time in (1e-6, -1e-6))
    assert gauges.curvature(world(q, v), gauge) == pytest.approx((later - earlier) / 2e-6, abs=1e-7)


@given(seeds, st.sampled_from([Base.AXIS, Base.DISTANCE, Base.NEARNESS]))
def test_the_friction_gauge_runs_at_the_speed_of_slip(seed, base):
    gauge, q, v = random_case(seed, base)
    w = world(q, v)
    gauge.turn_a = gauge.turn_b = gauge.rest = 0.0
    gauge.rest, normal, _, _ = gauges.read(w, gauge)  # radii that make the two touch
    stop, sliding = Record(gauge=gauge, skin=0.4 * gauge.rest), Record()
    point = gauges.anchor_point(w, gauge) - stop.skin * normal
    on_a, on_b = (body.now.velocity + 1j * body.now.spin * (point - body.now.position) for body in w.bodies)
    friction.lay_along(stop, sliding)
    assert gauges.rate(w, sliding.gauge) == pytest.approx(((on_a - on_b) / normal).imag, abs=1e-12)


@given(st.floats(-0.05, 0.05))
def test_the_series_for_small_turns_is_exact(angle):
    assert abs(rotor_of(angle) - cmath.rect(1, angle)) <= 1.2e-16
