"""Collision: which shapes are near, where they touch, and when they first meet."""
