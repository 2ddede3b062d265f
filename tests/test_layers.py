"""A package imports only from those below it."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

from atwood.kernel.copies import copy_body, copy_tables
from atwood.kernel.state import State

SOURCE = Path(__file__).parents[1] / "src/atwood"
LAYERS = [
    ["base"],
    ["lusine", "kernel"],
    ["native", "schema", "figure", "geometry"],
    ["lowering"],
    ["kinds"],
    ["scene"],
    ["simulation", "importing"],
    ["sweeps", "tables"],
    ["analysis"],
    ["_api"],
    ["__init__"],
    ["validation"],
    ["pages"],
    ["studio"],
    ["site"],
    ["cli"],
    ["__main__"],
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS) for package in layer}


def package_of(file):
    return file.relative_to(SOURCE).parts[0].removesuffix(".py")


def imported_packages(file):
    """Wherever in the file the import stands."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file}:{node.lineno}: import by the full name"
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, inner, *_ in (f"{prefix}{alias.name}.".split(".") for alias in node.names):
                if top == "atwood":
                    yield inner if inner in HEIGHT else "__init__"


def test_figures_need_no_kernel():
    assert {other for file in SOURCE.glob("figure/*.py") for other in imported_packages(file)} == {"base", "figure"}


def test_every_package_has_a_layer():
    assert {package_of(file) for file in SOURCE.rglob("*.py")} == set(HEIGHT)


@pytest.mark.parametrize("package", HEIGHT)
def test_imports_go_one_way(package):
    upwards = [
        f"{file.relative_to(SOURCE)} imports {other}"
        for file in SOURCE.rglob("*.py")
        if package_of(file) == package
        for other in imported_packages(file)
        if other != package and HEIGHT[other] >= HEIGHT[package]
    ]
    assert upwards == []


@pytest.mark.parametrize("module", ["atwood.simulation.simulation", "atwood.studio.methods"])
def test_the_engine_and_the_methods_import_nothing_that_a_browser_lacks(module):
    unwanted = {"llvmlite", "numba", "platformdirs", "jinja2", "atwood.sweeps", "atwood.validation", "atwood._api"}
    script = f"import sys, {module}; print(*sys.modules)"
    assert unwanted.isdisjoint(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("package", ["kernel", "simulation"])
def test_no_modules_import_each_other_in_a_cycle(package):
    def name_of(file):
        return ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts)

    imports = {
        name_of(file): {
            name
            for node in ast.walk(ast.parse(file.read_bytes()))
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        }
        for file in (SOURCE / package).rglob("*.py")
    }
    graphlib.TopologicalSorter(imports).prepare()  # raises on a cycle
    assert any(others & imports.keys() for others in imports.values())


def test_only_one_file_of_the_kernel_tells_kinds_of_coordinate_apart():
    testing = {
        file.name
        for file in (SOURCE / "kernel").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Compare) and "CoordinateKind" in ast.unparse(node)
    }
    assert testing == {"coordinates.py"}


def test_a_copy_of_the_state_leaves_out_none_of_its_tables():
    assert set(State.__annotations__) <= {*copy_tables.__code__.co_names, *copy_body.__code__.co_names}
