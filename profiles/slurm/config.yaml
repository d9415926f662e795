# snakemake --profile profiles/slurm, or flocktui run --slurm. Each rule declares its memory and time.
executor: slurm
jobs: 100
latency-wait: 60  # a shared file system shows new files late
