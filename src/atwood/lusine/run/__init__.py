"""Runs programs from Python, on the processor or through wgpu."""
