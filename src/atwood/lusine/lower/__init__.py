"""Checks a program's names, types and units, and lowers it to the intermediate form, in one pass.

A call is replaced by its function's body, so a function may be written once for any unit. The modules recurse into each
other as the grammar does, and share a `Context`.
"""

from atwood.lusine.lower.program import compile_program

__all__ = ["compile_program"]
