"""Jacobians and second derivatives against finite differences, running the kernel's source as plain Python."""

import cmath
from types import SimpleNamespace as Record

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_scenes import seeds

from atwood.kernel import coordinates, friction
from atwood.kernel.records import CoordinateKind
from atwood.kernel.vectors import rotor_of

kinds = st.sampled_from([kind for kind in CoordinateKind if kind < CoordinateKind.STRAND])


def world(q, v):
    motions = (
        Record(position=complex(x, y), angle=angle, rotor=cmath.rect(1, angle), velocity=complex(vx, vy), spin=spin)
        for (x, y, angle), (vx, vy, spin) in zip(q.reshape(2, 3), v.reshape(2, 3), strict=True)
    )
    return Record(state=Record(bodies=[Record(now=motion) for motion in motions]))


def random_case(seed, kind):
    rng = np.random.default_rng(seed)
    anchor_a, anchor_b = (complex(*rng.uniform(-0.3, 0.3, 2)) for _ in range(2))
    turn_a, turn_b, offset = rng.uniform(-1, 1, 3)
    axis = cmath.rect(1, rng.uniform(-1, 1))
    coordinate = Record(
        kind=kind,
        a=0,
        b=1,
        anchor_a=anchor_a,
        anchor_b=anchor_b,
        axis=axis,
        turn_a=turn_a,
        turn_b=turn_b,
        offset=offset,
    )
    return coordinate, rng.uniform(-1, 1, 6) * [0.3, 0.3, 4, 0.3, 0.3, 4] + [2, 0, 0, 0, 0, 0], rng.uniform(-2, 2, 6)


@given(seeds, kinds)
def test_the_jacobian_is_the_gradient(seed, kind):
    coordinate, q, v = random_case(seed, kind)
    _, along, lever_a, lever_b = coordinates.jacobian_of(world(q, v), coordinate)
    slopes = [
        (coordinates.value(world(q + d, v), coordinate) - coordinates.value(world(q - d, v), coordinate)) / 2e-6
        for d in 1e-6 * np.eye(6)
    ]
    assert [along.real, along.imag, lever_a, -along.real, -along.imag, lever_b] == pytest.approx(slopes, abs=1e-8)
    assert coordinates.rate(world(q, v), coordinate) == pytest.approx(np.dot(slopes, v), abs=1e-7)


@given(seeds, kinds)
def test_the_bias_acceleration_is_the_second_derivative_in_free_motion(seed, kind):
    coordinate, q, v = random_case(seed, kind)
    later, earlier = (coordinates.rate(world(q + time * v, v), coordinate) for time in (1e-6, -1e-6))
    assert coordinates.bias_acceleration(world(q, v), coordinate) == pytest.approx((later - earlier) / 2e-6, abs=1e-7)


@given(seeds, st.sampled_from([CoordinateKind.BODY_AXIS, CoordinateKind.DISTANCE, CoordinateKind.NEGATIVE_DISTANCE]))
def test_the_friction_coordinate_runs_at_the_speed_of_slip(seed, kind):
    coordinate, q, v = random_case(seed, kind)
    w = world(q, v)
    coordinate.turn_a = coordinate.turn_b = coordinate.offset = 0.0
    coordinate.offset, normal, _, _ = coordinates.jacobian_of(w, coordinate)  # radii that make the two touch
    stop, sliding = Record(coordinate=coordinate, skin=0.4 * coordinate.offset), Record()
    point = coordinates.anchor_point(w, coordinate) - stop.skin * normal
    on_a, on_b = (body.now.velocity + 1j * body.now.spin * (point - body.now.position) for body in w.state.bodies)
    friction.lay_along(stop, sliding, stop.skin)
    assert coordinates.rate(w, sliding.coordinate) == pytest.approx(((on_a - on_b) / normal).imag, abs=1e-12)


@given(st.floats(-0.05, 0.05))
def test_the_series_for_small_turns_is_exact(angle):
    assert abs(rotor_of(angle) - cmath.rect(1, angle)) <= 1.2e-16
