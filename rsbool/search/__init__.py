"""What all searches share: options, the driver, the greedy loop, costs, results and streams."""
