"""Hitting sets and prime implicants of monotone formulas. Knows nothing of rough sets."""
