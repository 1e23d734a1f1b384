"""Tolerance, similarity and dominance, where each object has a neighbourhood."""
