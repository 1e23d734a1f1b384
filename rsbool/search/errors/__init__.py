"""The searches for few variables that leave few errors."""
