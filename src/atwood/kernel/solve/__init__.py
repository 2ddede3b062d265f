"""The solver: given rows with bounds and targets, finds their impulses and the velocities that result."""
