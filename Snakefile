"""Study -> run files -> measure files -> report. Wiring only: the logic is in engine/workflow/."""

from flocktui.engine.workflow.jobs import JOBS_VARIABLE, REPORT_CORES
from flocktui.engine.workflow.session import Session

session = Session(workflow)
jobs = session.jobs
job = jobs.command()


envvars:
    JOBS_VARIABLE,


onstart:
    session.start()


onsuccess:
    session.succeed()


onerror:
    session.fail(log)


rule all:
    input:
        session.reported or jobs.last_marker(),


# Any result that is asked for by name stands for the whole study, so that it is never stale.
for target in session.asked_for:

    rule:
        name:
            target
        input:
            jobs.last_marker(),


rule simulate:
    """Simulates some run files, and measures each."""
    input:
        jobs.earlier_markers,
    output:
        touch(jobs.marker_path("simulate")),
    log:
        jobs.log("simulate"),
    conda:
        "envs/conda.yaml"
    resources:
        mem_mb=jobs.batch_megabytes,
        runtime=jobs.batch_minutes,
    params:
        job=job,
    shell:
        "exec {params.job:q} simulate {wildcards.batch} > {log:q} 2>&1"


rule measure:
    """Measures run files that are already stored."""
    output:
        touch(jobs.marker_path("measure")),
    log:
        jobs.log("measure"),
    conda:
        "envs/conda.yaml"
    resources:
        mem_mb=jobs.batch_megabytes,
        runtime=jobs.batch_minutes,
    params:
        job=job,
    shell:
        "exec {params.job:q} measure {wildcards.batch} > {log:q} 2>&1"


rule report:
    """Gathers the indicators, draws the report, and puts both in the place of the last."""
    input:
        jobs.marker_paths(),
    output:
        [report(path, category=session.category(path)) for path in session.reported]
        or touch(jobs.marker_path("report", 0)),
    log:
        jobs.log("report", 0),
    conda:
        "envs/conda.yaml"
    threads: REPORT_CORES
    resources:
        mem_mb=jobs.report_megabytes,
        runtime=jobs.report_minutes(),
    params:
        job=job,
    shell:
        "exec {params.job:q} report {threads} > {log:q} 2>&1"
