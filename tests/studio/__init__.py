"""A package, so that its tests can share one browser and one host of each edition."""
