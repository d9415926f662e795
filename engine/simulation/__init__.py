"""From a model, a seed and a number to a checked run."""
