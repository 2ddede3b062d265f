"""Holds the product to a program from outside the project, and to its recorded globals."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from browser import check_rolling_page, open_page  # noqa: F401

import atwood

FOLDER = Path(__file__).parents[2] / "shared/lusine"
PROGRAM = FOLDER / "rolling_resistance.lusine"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


def lusine(command, *arguments):
    return subprocess.check_output(["atwood", "lusine", command, PROGRAM, *arguments], encoding="utf-8")


def bits(found):
    """`turning` is left out: it uses the sine, whose last bit is not fixed."""
    return {
        (name, key): np.float32(x).tobytes() for name in ("roll", "order", "checks") for key, x in found[name].items()
    }


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("steps", EXPECTED)
def test_the_globals(backend, steps):
    assert bits(json.loads(lusine("run", "--steps", steps, "--backend", backend, "--json"))) == bits(EXPECTED[steps])


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_long_run_in_one_call(backend):
    program = atwood.Program(PROGRAM, backend=backend)
    program.step(690 + 142 * 700)  # the roll repeats every 700 steps
    assert bits(program.globals()) == bits(EXPECTED["690"])
    assert program.globals()["turning"]["turn"] == np.cumsum(np.full(program.steps, 0.53, np.float32))[-1]


@pytest.mark.parametrize("backend", ["WebGPU", "JavaScript"])
def test_the_page(open_page, backend):  # noqa: F811
    with open_page(lusine("build", "--output", "-"), webgpu=backend == "WebGPU") as page:
        check_rolling_page(page, backend, "settings.order_speed", 2, 3)
