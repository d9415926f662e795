"""The config keys that `flocktui run` passes to the workflow. No imports, so it loads fast."""

STUDY = "study"
"""The key in `--config study=FILE`, which keeps the study from Snakemake's stricter parser."""
