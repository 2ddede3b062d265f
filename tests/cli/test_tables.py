from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import atwood
from atwood.base.rounding import numbers
from atwood.simulation.columns import distinct


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        ([1 + 2e-16, 1e-16, -1e-16], ["1", "0", "0"]),
        ([23.544, 0.5], ["23.544", "0.500"]),
        ([1, 1 + 1e-9], ["1.000000", "1.000000"]),
        ([2 / 3, -10], ["0.66667", "-10.00000"]),
        ([1, 3e-9], ["1.000000", "3.00e-09"]),
        ([1e6, 9.81], ["1000000", "9.81e+00"]),
        ([1e-16, 0], ["1.000000e-16", "0"]),
        ([5.972e24, 1], ["5.972000e+24", "1.000000e+00"]),
        ([0, -0.0], ["0", "0"]),
    ],
)
def test_numbers(values, cells):
    assert numbers(values) == cells


@settings(derandomize=True, database=None)
@given(st.lists(st.floats(-1e300, 1e300) | st.floats(-100, 100), min_size=1, max_size=5))
def test_a_cell_is_right_to_its_last_digit_and_has_three_unless_it_is_round_off(values):
    for value, cell in zip(values, numbers(values), strict=True):
        digits, _, exponent = cell.partition("e")
        last_place = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
        assert abs(float(cell) - value) <= 0.500001 * last_place
        assert abs(float(cell) - value) <= max(0.0051 * abs(value), 1e-12 * max(map(abs, values)))


def test_late_times_are_told_apart():
    assert distinct([86400, 86400.001, 86400.002]) == ["86400.000", "86400.001", "86400.002"]


def test_python_prints_the_tables_of_the_command_line(command):
    file = Path(__file__).parents[2] / "examples/incline.json"
    scene, options = atwood.load(file), f"'{file}' --until 0.5 --measure block.speed"
    run, diagram = atwood.simulate(scene, 0.5, 0.25, "block.speed"), atwood.Simulation(scene)
    diagram.stop_at(0.5)
    assert command(f"run {options} --every 0.25 --forces block")[1] == f"{run}\n\n{diagram.free_body('block')}\n"
    sweep = atwood.sweep(scene, {"slope": [0.5, 0.6]}, 0.5, "block.speed")
    assert command(f"sweep {options} --vary slope=0.5:0.6:2")[1] == f"{sweep}\n"
    assert "91 more rows; save_csv writes them all" in str(atwood.simulate(scene, 0.5))
