"""A Lusine program's live page."""

from atwood.pages.live.page import render

__all__ = ["render"]
