"""A parser's tables are kept in the cache, and nothing that happens to them there changes what it reads."""

import pytest
from lark import Lark

from atwood.base.cache import CACHE_FOLDER
from atwood.lusine.front.parse import ExpressionBuilder, make_parser

TEXT = "2 * sin(30 deg) ^ 2 - ball.x / 3 m/s"


def parsed():
    return repr(make_parser(["grammar.lark"], "expression", ExpressionBuilder()).parse(TEXT))


def test_kept_tables_are_used_and_damaged_ones_are_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_FOLDER, str(tmp_path))
    fresh = parsed()
    (file,) = tmp_path.glob("parsers/*")
    file.write_bytes(file.read_bytes()[:1000])
    assert parsed() == fresh
    monkeypatch.setattr(Lark, "_build_parser", lambda _: pytest.fail("the tables were worked out again"))
    assert parsed() == fresh


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch, capsys):
    usual = parsed()
    (tmp_path / "file").touch()
    monkeypatch.setenv(CACHE_FOLDER, str(tmp_path / "file"))
    assert (parsed(), capsys.readouterr().err) == (usual, "")
