"""A module for each file format of tables."""
