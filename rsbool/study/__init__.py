"""Whole analyses of tables: descriptions and comparisons."""
