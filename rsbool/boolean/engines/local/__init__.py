"""Row-weighting local search."""
