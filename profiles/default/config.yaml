# Snakemake reads this by itself. docs/architecture.md explains the reruns.
rerun-triggers: [mtime]  # all else that matters is in the files' names
rerun-incomplete: true
nolock: true  # the workflow takes a lock of its own, which dies with its process
scheduler: greedy
show-failed-logs: true
quiet: [reason]  # it would list every file
