"""Checking claims about errors. The checker refutes by itself, so it needs no proof."""
