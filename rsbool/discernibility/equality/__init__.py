"""Comparison by equality, where objects fall into elementary sets."""
