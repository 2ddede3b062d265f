"""Lusine, a unit-checked language. `front` turns text into the intermediate form of `ir`, which back ends run."""
