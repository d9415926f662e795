"""The config keys that `flocktui run` passes to the workflow. No imports, so it loads fast."""

STUDY = "study"
"""`--config study=FILE` names a study without Snakemake parsing it too, which is less lenient."""
