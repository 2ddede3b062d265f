"""Lattices, against NumPy and against the solutions of the difference equations."""

import numpy as np
import pytest
from backends import BACKENDS, after
from hypothesis import given, settings
from hypothesis import strategies as st

everywhere = pytest.mark.parametrize("backend", BACKENDS)


def shifted(cells, offsets, boundaries):
    for axis, (offset, boundary) in enumerate(zip(offsets, boundaries, strict=True)):
        cells = cells.take(np.arange(cells.shape[axis]) + offset, axis, mode="wrap" if boundary == "wrap" else "clip")
    return cells


def check_neighbours(axes, backend):
    sizes, boundaries, offsets = zip(*axes, strict=True)
    place = " + ".join(f"{100**k} * vector(index(a))[{k}]" for k in range(len(axes)))
    moved, varying = ", ".join(map(str, offsets)), ", ".join(f"{offset} * one" for offset in offsets)
    found = after(
        f"""struct cell {{ int fixed; int varying; }}; host int one = 1;
        lattice<cell, {len(axes)}> a(size = {{{", ".join(map(str, sizes))}}}, boundary = {{{", ".join(boundaries)}}});
        start {{ a = {{ {place}, {place} }}; }}
        void main() {{ a.fixed = neighbour(a.fixed, {moved}); a.varying = neighbour(a, {varying}).varying; }}""",
        backend,
        steps=3,
    )["a"]
    expected = np.tensordot(100 ** np.arange(len(axes)), np.indices(sizes), 1)
    for _ in range(3):
        expected = shifted(expected, offsets, boundaries)
    assert found["fixed"].tolist() == found["varying"].tolist() == expected.tolist()


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.integers(1, 9), st.sampled_from(["wall", "wrap"]), st.integers(-11, 11)), min_size=1, max_size=3
    )
)
def test_neighbours_of_any_size_and_offset(axes):
    check_neighbours(axes, "cpu")


@everywhere
@pytest.mark.parametrize(
    "axes", [[(67, "wrap", -2), (31, "wall", 1)], [(5, "wall", 1), (3, "wrap", 7), (4, "wrap", -1)]]
)
def test_neighbours(axes, backend):
    check_neighbours(axes, backend)


@everywhere
@pytest.mark.parametrize(("boundary", "mode", "wave"), [("wall", np.cos, 3 * np.pi), ("wrap", np.sin, 4 * np.pi)])
def test_a_mode_of_heat_decays_at_its_exact_rate(backend, boundary, mode, wave):
    found = after(
        f"""lattice<float<K>, 2> heat(size = {{40, 24}}, spacing = 2.5 mm, boundary = {boundary});
        start {{ heat = 1 K * {mode.__name__}({wave} * position(heat).x / 10 cm); }}
        void main() {{ for (int i = 0; i < 5; i++) heat += 1e-4 m2/s * lusine.lattice.laplacian(heat) * 10 ms; }}""",
        backend,
        steps=20,
    )
    factor = 1 - 4 * (1e-4 * 0.01 / 0.0025**2) * np.sin(wave / 40 / 2) ** 2
    exact = factor**100 * mode(wave * (np.arange(40) + 0.5) / 40)
    assert found["heat"] == pytest.approx(np.tile(exact[:, None], 24), abs=1e-6)


@everywhere
def test_a_glider_crosses_the_edge_of_the_game_of_life(backend):
    found = after(
        """lattice<bool, 2> alive(size = 12, boundary = wrap); int population;
        start { alive[1, 0] = true; alive[2, 1] = true; for (int x = 0; x < 3; x++) alive[x, 2] = true; }
        void main() {
          for each (alive) {
            int near = 0;
            for (int dx = -1; dx <= 1; dx++) for (int dy = -1; dy <= 1; dy++) {
              if (dx == 0 && dy == 0) continue;
              if (neighbour(alive, dx, dy)) near++;
            }
            if (near == 2) continue;
            alive = near == 3;
          }
          population = sum(alive);
        }""",
        backend,
        steps=40,
    )
    moved = {((x + 10) % 12, (y + 10) % 12) for x, y in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]}
    assert (set(map(tuple, np.argwhere(found["alive"]).tolist())), found["population"]) == (moved, 5)


def test_sums_are_accurate_and_the_same_everywhere():
    text = """struct cell { float<kg> mass; vector<float, 2> v = {1, -2}; }; lattice<cell, 2> a(size = {301, 97});
        float<kg> total; float<kg> least; float<kg> most; vector<float, 2> drift; int heavy; float<kg> centred;
        start { a.mass = 1 kg + 1 kg * lusine.random.uniform(index(a).x, index(a).y); }
        void main() {
          total = sum(a.mass); least = minimum(a.mass); most = maximum(a.mass);
          drift = mean(a.v); let bar = 1.5 kg * drift.x; heavy = sum(a.mass > bar);
          centred = maximum(abs(a.mass - mean(a.mass)));
        }"""
    first, *others = (after(text, backend) for backend in BACKENDS)
    mass = first["a"]["mass"].astype(float)
    assert first["total"] == pytest.approx(mass.sum(), rel=2e-7)
    assert first["centred"] == pytest.approx(abs(mass - mass.mean()).max(), abs=3e-7)
    assert (first["least"], first["most"], first["heavy"]) == (mass.min(), mass.max(), (mass > 1.5).sum())
    assert first["drift"].tolist() == [1, -2]
    for other in others:
        assert all(other[name] == first[name] for name in ("total", "least", "most", "heavy", "centred"))


@everywhere
def test_a_cell_sees_its_own_changes_and_the_past_of_the_others(backend):
    found = after(
        """struct cell { int a; int b; array<int, 3> marks; }; lattice<cell, 1> row(size = 100); int n;
        lattice<int, 1> table(size = 3);
        void count() { row.a += 1; }
        void main() {
          n++;
          table[n % 3] = n;
          if (n % 2 == 0) count();
          for each (row) { row.a += 10; row.a += 10; row.b = row.a - neighbour(row.a, 1);
                           row.marks[index(row) % 3] = table[index(row) % 3]; }
        }""",
        backend,
        steps=4,
    )["row"]
    assert (set(found["a"]), set(found["b"])) == ({82}, {20})
    assert found["marks"].tolist() == np.tile(np.diag([3, 4, 2]), (34, 1))[:100].tolist()


@everywhere
def test_a_loop_may_go_on_until_a_sum_is_small(backend):
    found = after(
        """lattice<float<V>, 1> wire(size = 80); int rounds;
        void main() {
          wire = 8 V;
          while (sum(wire) > 1 V) { wire /= 2; rounds++; }
        }""",
        backend,
    )
    assert (found["rounds"], set(found["wire"])) == (10, {8 / 1024})


def test_a_lattice_without_a_size_is_a_strip():
    text = """struct lamp { vector<float, 4> colour; }; lattice<lamp, 2> lamps(spacing = 1 m, boundary = wall);
              void main() { lamps.colour = vector<float, 4>(0, 0.5, 0.25, 1); }"""
    assert after(text)["lamps"]["colour"].tolist() == [[[0, 0.5, 0.25, 1]]] * 32
