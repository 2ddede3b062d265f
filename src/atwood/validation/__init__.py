"""Benchmarks against exact results. pytest and `atwood validate` run the same records."""

from atwood.validation.report import Report
from atwood.validation.runner import run_all

__all__ = ["Report", "run_all"]
