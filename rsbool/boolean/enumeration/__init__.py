"""Listing every irreducible choice, or every cheapest one."""
