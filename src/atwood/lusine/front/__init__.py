"""Lusine's front end: text is parsed to a syntax tree, whose names and units are checked on the way to the IR."""

from atwood.lusine.front.check import Checked, check_expression, names_in
from atwood.lusine.front.errors import LusineError
from atwood.lusine.front.tokens import is_name
from atwood.lusine.front.types import Type

__all__ = ["Checked", "LusineError", "Type", "check_expression", "is_name", "names_in"]
