"""Cables: straight spans between waypoints, in strands that each keep one length."""
