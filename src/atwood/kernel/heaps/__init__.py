"""Large heaps of loose bodies, which the exact solver would take too long over: soft contacts, solved in lanes.

A heap's bodies are its *grains*. A body with joints is never one: it stays with the exact solver, which takes the
heap's forces on it as a load.
"""
