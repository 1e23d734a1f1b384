"""The algorithms that find covers of a working set, and lower bounds on their cost."""
