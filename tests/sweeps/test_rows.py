from pathlib import Path

import pytest
from pytest import approx

import atwood

FILE = Path(__file__).parents[2] / "examples/atwood_machine.json"


def test_a_list_of_rows_runs_just_those(tmp_path):
    rows = [{"m1": 3, "m2": 1}, {"m2": "500 g", "m1": 1}, {"m1": 1, "m2": 2}]
    result = atwood.sweep(atwood.load(FILE), rows, until=0.1, measure="left.ay")
    assert (result.shape, result.varied, list(result["m2"])) == ((3,), ["m1", "m2"], [1, 0.5, 2])
    assert result["left.ay"] == approx(
        9.81 * (result["m2"] - result["m1"]) / (result["m1"] + result["m2"] + 0.2)
    )  # with the wheel
    result.plot(tmp_path / "rows.svg")
    assert "left.ay" in (tmp_path / "rows.svg").read_text()


def test_rows_must_name_the_same_parameters():
    with pytest.raises(atwood.InputError, match=r'vary\[1\]: only one of it and the first has "m2"'):
        atwood.sweep(atwood.load(FILE), [{"m1": 3, "m2": 1}, {"m1": 1}], until=0.1)


@pytest.mark.parametrize(
    ("table", "status", "said"),
    [
        ("m1 [g],m2\n3000,1\n1000,2\n", 0, "-4.671"),
        ("m1 [m],m2\n3,1\n1,2\n", 2, "is a length"),
        ("m1,m2\n3,1\n2,2\n,2\n", 2, "row 3"),
    ],
)
def test_the_command_reads_rows_from_a_table(command, tmp_path, table, status, said):
    (tmp_path / "rows.csv").write_text(table)
    found, *texts = command(f"sweep '{FILE}' --rows '{tmp_path}/rows.csv' --until 0.1 --measure left.ay")
    assert found == status and said in "".join(texts)
