"""Questions that one run cannot answer: rest states, modes, linear models, fits, optima and uncertainties."""
