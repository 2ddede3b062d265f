"""Poses a scene's bodies so that its dimensions and its `start` hold, and counts how they can move."""
