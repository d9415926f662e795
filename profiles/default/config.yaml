# Snakemake reads this by itself. docs/architecture.md explains the reruns.
nolock: true  # the workflow takes a lock of its own, which dies with its process
scheduler: greedy
drop-metadata: true  # all that matters is in the names of the files
