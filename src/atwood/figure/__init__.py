"""Textbook figures: `marks` says what to draw, and `svg` draws it."""
