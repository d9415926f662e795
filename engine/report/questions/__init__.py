"""The sections that answer a study's own `analyses`: fits, sensitivity analyses and searches."""
