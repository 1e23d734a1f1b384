"""Elementary sets, approximations and dependency."""
