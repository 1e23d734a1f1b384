"""Checking results without trusting the search.

This package repeats the definitions on purpose. It imports nothing from the solver, the matrix
or the analyses, only the table.
"""
