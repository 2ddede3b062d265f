"""How the parts of a scene are declared, and how their fields are checked and given values."""
