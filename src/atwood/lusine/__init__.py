"""Lusine, a unit-checked language.

`front` parses text, and checks an expression. `lower` checks a whole program. Both give the intermediate form of `ir`,
which `back` writes for each machine and `run` steps.
"""
