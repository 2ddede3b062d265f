"""Turns the kernel into machine code, keeps that code, and holds the memory that it works on."""
