"""The commands and their arguments. Each command imports what it needs only when called."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from flocktui.engine import __version__
from flocktui.engine.support.process import tune_process

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_ALLOW_EXTRA_ARGS = {"allow_extra_args": True, "ignore_unknown_options": True}
Results = Annotated[Path, typer.Argument(help="A folder above run files, or one run file.")]
Where = Annotated[
    Path, typer.Argument(help="A study's folder, one run file, or tracks with --wingspan.")
]
Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin", help="A .py file or a module, whose code is then run. May be repeated."
    ),
]
Time = Annotated[
    float | None,
    typer.Option(
        help="In the run's unit of time. By default the end, or a frame with the most real birds."
    ),
]
_TAKES_PARAMETERS: dict[str, Any] = {
    "context_settings": _ALLOW_EXTRA_ARGS,
    "options_metavar": "[OPTIONS] [--PARAMETER VALUE]...",
}
Run = Annotated[int | None, typer.Option(help="The run's number. By default, the first.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output, whatever it is.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII only, whatever the locale.")]


@contextmanager
def _plain_errors(plugins: list[str] | None = None) -> Iterator[None]:
    from flocktui.engine.support.inputs import InputError

    from ..render.text import printable_lines

    try:
        if plugins:
            from flocktui.engine.plugins.loading import load_plugins

            load_plugins(plugins, Path())
        yield
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        sys.exit(printable_lines(error))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"flocktui {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate, measure and watch birds that fly in formation."""
    tune_process()


@app.command(
    context_settings=_ALLOW_EXTRA_ARGS, options_metavar="[STUDY.yaml] [OPTIONS] [SNAKEMAKE OPTIONS]"
)
def run(
    context: typer.Context,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Simulate a study into results/, and build its report.

    The study is a YAML file, or one that comes with flocktui: thesis (the default), rivals,
    outlook, search-angle, opening-angle, fit-field or string-stability. Snakemake takes the other
    options, such as --cores 8 (by default, all), --dry-run, and --config runs=50 name=trial.
    """
    from .run import become_snakemake

    with _plain_errors():
        become_snakemake(context.args, slurm=slurm)


@app.command(context_settings=_ALLOW_EXTRA_ARGS)
def browse(
    context: typer.Context,
    results: Annotated[
        Path, typer.Argument(help="A folder above run files, one run file, a study, or tracks.")
    ] = Path("results"),
    ascii_only: Ascii = False,
    plugins: Plugins = None,
) -> None:
    """Find stored runs and play them in the terminal, or play tracks of real birds.

    A study, such as mine.yaml, opens with or without results. There R runs it, and E edits it.

    Tracks need --wingspan, in metres, or --species. They take the settings of a study's tracks:

    flocktui browse loggers/*.csv --wingspan 0.66 --rate 5 --columns "{time: clock}"
    """
    from .watch import browse

    with _plain_errors(plugins):
        browse(results, context.args, plugins or [], ascii_only=ascii_only)


@app.command(
    context_settings=_ALLOW_EXTRA_ARGS, options_metavar="FILE... --wingspan METRES [OPTIONS]"
)
def fit(
    context: typer.Context,
    candidates: Annotated[
        str | None, typer.Option(help="The rules to compare. By default, upwash,view,scatter.")
    ] = None,
    match: Annotated[
        str | None, typer.Option(help="The indicators to compare, in place of the usual ones.")
    ] = None,
    points: Annotated[int | None, typer.Option(help="The settings that each rule tries.")] = None,
    steps: Annotated[int | None, typer.Option(help="The length of each simulated run.")] = None,
    seed: Annotated[int | None, typer.Option(help="It decides all random numbers.")] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
    plugins: Plugins = None,
) -> None:
    """Find which rule explains real birds, and how sure that is.

    It prints the answer, and leaves a report and a study that you can edit. Files with one bird
    each are one flight, and any others are a flight each. A plugin's model is a further candidate.

    Give --error, the SD of a position's error in metres, if you know it, and --missed, the most
    birds that may be unseen. The other settings of a study's tracks work too, as options:

    flocktui fit geese.csv --wingspan 1.4 --rate 60 --error 0.1

    flocktui fit geese.txt --wingspan 1.4 --scale 1 --columns "{bird: 1, time: 2, x: 4, y: 5}"
    """
    from .fit import fit

    given = {
        "candidates": candidates,
        "match": match,
        "points": points,
        "steps": steps,
        "seed": seed,
    }
    with _plain_errors(plugins):
        of_fit = {name: value for name, value in given.items() if value is not None}
        fit(context.args, of_fit, plugins or [], cores)


@app.command(**_TAKES_PARAMETERS)
def fly(context: typer.Context, ascii_only: Ascii = False, plugins: Plugins = None) -> None:
    """Simulate one run now, play it, and turn its parameters as the birds fly.

    It takes --seed, --run and any parameter of the model, for example:

    flocktui fly --model small --birds 20 --search-angle 170
    """
    from .watch import fly

    with _plain_errors(plugins):
        fly(context.args, ascii_only=ascii_only)


@app.command(**_TAKES_PARAMETERS)
def show(
    context: typer.Context,
    where: Where,
    run: Run = None,
    time: Time = None,
    plugins: Plugins = None,
) -> None:
    """Print one frame and its indicators as plain ASCII.

    flocktui show results/thesis --birds 25 --search-angle 170 --run 17
    """
    from .finding import find_run, step_at
    from .show import frame_as_text

    with _plain_errors(plugins):
        replay = find_run(where, run, context.args)
        print(frame_as_text(replay, step_at(replay, time)))


@app.command(**_TAKES_PARAMETERS)
def animate(
    context: typer.Context,
    where: Where,
    run: Run = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .gif, .webp or .mp4; or one frame as .png, .pdf or .svg. By default flock.gif, "
            "or flock-2.gif if that exists.",
        ),
    ] = None,
    time: Time = None,
    seconds: Annotated[float, typer.Option(min=0.1, max=60, help="The longest it may last.")] = 10,
    width: Annotated[int, typer.Option(min=200, max=2000, help="In pixels.")] = 640,
    force: Force = False,
    plugins: Plugins = None,
) -> None:
    """Write a run as an animation, or one frame as a picture.

    flocktui animate results/thesis --birds 25 --run 17 -o flock.mp4
    """
    from flocktui.engine.support.files import unused_name

    from ..render.animation import SIGNATURE, require_format
    from .animate import animate
    from .finding import find_run, require_no_input
    from .outputs import is_signed, require_replaceable

    with _plain_errors(plugins):
        output = output or unused_name(Path("flock.gif"))
        require_format("--output", output)
        require_no_input(output, where, context.args)
        require_replaceable(output, "animate", partial(is_signed, SIGNATURE), force=force)
        animate(find_run(where, run, context.args), output, time, seconds, width)


@app.command(**_TAKES_PARAMETERS)
def export(
    context: typer.Context,
    where: Where,
    run: Annotated[int | None, typer.Option(help="Write this run's positions instead.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv file. By default, print it.")
    ] = None,
    force: Force = False,
    plugins: Plugins = None,
) -> None:
    """Write a CSV with a row for each run, or with --run for each bird and time.

    With --per bird or --per pair, it has a row for each bird, or each pair, of each run,
    with the study's indicators of that kind. Positions and other tracks need --run.

    flocktui export results/mine -o runs.csv

    flocktui export results/mine --per bird -o birds.csv

    flocktui export results/mine --birds 25 --run 17 -o positions.csv
    """
    from .export import export

    with _plain_errors(plugins):
        export(where, run, context.args, output, force=force)


@app.command()
def figure(
    results: Annotated[Path, typer.Argument(help="A study's folder.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Figures, or panels as FIGURE/PANEL. With none, they are listed."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every figure.")] = False,
    panels: Annotated[bool, typer.Option("--panels", help="Each figure's panels too.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, or for several a folder.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--format", help="pdf (the default), png or svg.")
    ] = None,
    width: Annotated[
        str | None,
        typer.Option(
            help="single (89 mm), double (183 mm), or millimetres. By default, a panel or a narrow "
            "figure is single, and any other figure double."
        ),
    ] = None,
    force: Force = False,
    plugins: Plugins = None,
) -> None:
    """Write a report's figures or panels at a journal's column width.

    flocktui figure results/thesis figure-4.7 -o means.pdf

    flocktui figure results/thesis sweep-large/leaders --format png

    flocktui figure results/thesis --all -o figures
    """
    from .figure import figure

    with _plain_errors(plugins):
        figure(
            results,
            names or [],
            everything=everything,
            with_panels=panels,
            output=output,
            kind=kind,
            width=width,
            force=force,
        )


@app.command()
def verify(
    results: Results = Path("results"),
    sample: Annotated[
        int, typer.Option(min=1, help="How many runs of each file to simulate.")
    ] = 10,
    everything: Annotated[bool, typer.Option("--all", help="Every run.")] = False,
    plugins: Plugins = None,
) -> None:
    """Read all that is stored, measure it again, and simulate a sample again.

    The exit status is 1 if a run differs or a file cannot be read.
    """
    from .verify import verify

    with _plain_errors(plugins):
        raise typer.Exit(0 if verify(results, None if everything else sample) else 1)


@app.command()
def clean(
    results: Annotated[Path, typer.Argument(help="A study's folder, or one above it.")] = Path(
        "results"
    ),
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Delete without asking.")] = False,
) -> None:
    """Delete the run files that no study uses, once confirmed."""
    from .clean import clean

    with _plain_errors():
        clean(results, lambda question: yes or typer.confirm(question))
