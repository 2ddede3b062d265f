"""The elements that join and load bodies."""
