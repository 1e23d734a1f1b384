"""Elementary sets, the implicit discernibility matrix, and its Boolean functions."""
