"""What the commands and screens show: the catalog of results, and runs ready to play."""
