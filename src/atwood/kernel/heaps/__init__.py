"""The solver with bounded work: ticks of a fixed length, soft contacts solved in lanes, and joints solved directly.

The *heap* is all the bodies that it steps. `membership.py` chooses them, and `step.py` is its top file.
"""
