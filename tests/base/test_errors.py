import pickle

import pytest

from atwood.base.errors import AccuracyWarning, AtwoodError, InputError, SimulationError, nearest
from atwood.base.spans import Span, quote


@pytest.mark.parametrize("kind", [AtwoodError, InputError, SimulationError, AccuracyWarning])
def test_errors_survive_pickling(kind):
    copy = pickle.loads(pickle.dumps(kind("why")))
    assert (type(copy), str(copy)) == (kind, "why")


@pytest.mark.parametrize(
    ("name", "meant"),
    [("mas", "mass"), ("MASS", "mass"), ("X", "x"), ("positoin", "position"), ("colour", None), ("", None)],
)
def test_nearest(name, meant):
    assert nearest(name, iter(["x", "mass", "material", "position"])) == meant


def test_an_excerpt_is_the_line_of_the_span():
    assert Span(6, 9).excerpt("one\n\t two\nthree") == "  two\n  ^^^"


def test_an_excerpt_of_a_long_line_keeps_the_caret_under_its_place():
    line, carets = Span(500, 501).excerpt("a" * 500 + "X" + "b" * 500).splitlines()
    assert len(line) < 90
    assert line[carets.index("^")] == "X"


def test_a_quote_is_one_short_printable_line():
    assert quote("a\n b\x1b") == '"a b\ufffd"'
    assert len(quote("x" * 1000)) < 50
