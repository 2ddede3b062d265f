"""What a kind lowers into: bodies, links and formulas, gathered into the tables that the kernel reads."""
