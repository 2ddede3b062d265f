"""Scenes: their file format, their parameters, and their way into the kernel."""
