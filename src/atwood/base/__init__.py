"""Errors, source spans and units: what every other package builds on."""
