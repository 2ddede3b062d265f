"""What a kind lowers into: bodies, constraints and formulas, gathered into the tables that the kernel reads."""
