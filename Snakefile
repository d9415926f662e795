"""Study -> run files -> sweeps -> report. Wiring only: the logic is in engine/workflow/."""

from pathlib import Path

from engine.workflow.plan import plan_study

plan = plan_study(
    workflow.overwrite_configfiles,
    workflow.config_settings.config_args,
    default=Path(workflow.basedir, "config", "thesis.yaml"),
)
methods = {method.name for method in workflow.deployment_settings.deployment_method}
job = plan.command(in_conda="CONDA" in methods)


localrules:
    stamp,


onstart:
    plan.start()


onsuccess:
    print(f"The report is {plan.reported[0]}")


rule all:
    input:
        plan.run_files,
        plan.stamp,
        plan.gathered,
        plan.reported,
    message:
        "Finishing"


rule simulate:
    """A run file's name holds all that decides its numbers, so it needs no input."""
    output:
        plan.run_file_pattern,
    log:
        plan.log("simulate/{cell}/{runs}"),
    conda:
        "envs/conda.yaml"
    resources:
        mem_mb=plan.simulation_mb,
        runtime=plan.simulation_minutes,
    params:
        job=job,
    message:
        "Simulating {output}"
    shell:
        "{params.job:q} simulate {output:q} > {log:q} 2>&1"


rule stamp:
    """Its name changes with the study and the drawing code, and then the rest is rebuilt."""
    input:
        plan.run_files,
    output:
        plan.stamp,
    log:
        plan.log("stamp"),
    conda:
        "envs/conda.yaml"
    resources:
        mem_mb=plan.deriving_mb(),
        runtime=plan.deriving_minutes(),
    params:
        job=job,
    message:
        "Clearing what is out of date"
    shell:
        "{params.job:q} stamp {output:q} > {log:q} 2>&1"


rule gather:
    input:
        plan.stamp_inputs(),
    output:
        plan.gathered,
    log:
        plan.log("gather"),
    conda:
        "envs/conda.yaml"
    resources:
        mem_mb=plan.deriving_mb(),
        runtime=plan.deriving_minutes(),
    params:
        job=job,
    message:
        "Gathering the indicators"
    shell:
        "{params.job:q} gather > {log:q} 2>&1"


rule report:
    input:
        plan.stamp_inputs(),
        plan.gathered,
    output:
        [report(path, category=plan.category(path)) for path in plan.reported],
    log:
        plan.log("report"),
    conda:
        "envs/conda.yaml"
    threads: 2
    resources:
        mem_mb=plan.deriving_mb(),
        runtime=plan.deriving_minutes(),
    params:
        job=job,
    message:
        "Making the figures, tables and report"
    shell:
        "{params.job:q} report {threads} > {log:q} 2>&1"
