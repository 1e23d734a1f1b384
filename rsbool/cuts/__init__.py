"""Cut sets: the MD heuristic, proven optima, and checks."""
