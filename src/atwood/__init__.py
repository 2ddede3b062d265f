"""A 2D mechanics laboratory whose numbers can be trusted."""
