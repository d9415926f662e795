"""What `flocktui run` tells the workflow. It imports nothing, so it costs nothing."""

STUDY = "study"
"""`--config study=FILE` names a study without Snakemake reading it too, and less leniently."""
