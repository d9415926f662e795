"""A study's `analyses`: fits, sensitivity analyses and searches, with the cells that they need."""
