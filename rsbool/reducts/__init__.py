"""Reducts: greedy, provably minimum, and checks."""
