"""Running a scene, and reading its motion and forces."""
