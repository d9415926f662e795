"""What `flocktui run` and the workflow tell each other. It imports nothing, so it costs nothing."""

STUDY = "study"
"""`--config study=FILE` names a study without Snakemake reading it too, and less leniently."""
REPORT_IS = "The report is "
