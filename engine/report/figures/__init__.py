"""The figures. Each is a function from the results to a matplotlib figure."""
