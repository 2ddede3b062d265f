"""Follows formulas through a run: their integrals, their extremes, and the moments at which conditions come to hold.

All of it is read from side trips, between the macro steps, so it works with any solver and never changes the motion.
"""
