"""The shapes that a body can have."""
