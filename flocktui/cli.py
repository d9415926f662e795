"""The command line. Arguments only: each command imports what it needs when it is called."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
Results = Annotated[Path, typer.Argument(help="A folder above run files, or one run file.")]
File = Annotated[Path, typer.Argument(help="A run file, from results/STUDY/runs/.")]
Run = Annotated[int | None, typer.Option(help="The run's number. By default, the file's first.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII only, whatever the locale.")]


@contextmanager
def _plain_errors() -> Iterator[None]:
    from engine.inputs import InputError

    from .text import printable

    try:
        yield
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        sys.exit("\n".join(map(printable, str(error).split("\n"))))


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


@app.command(
    context_settings=_PASS_ON, options_metavar="[STUDY.yaml] [OPTIONS] [SNAKEMAKE OPTIONS]"
)
def run(
    context: typer.Context,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Simulate a study into results/, and build its report.

    The study is a YAML file, or one that comes with flocktui: thesis (the default), search-angle or
    rivals. Snakemake takes the other options, such as --cores 8 (by default, all), --dry-run, and
    --config runs=50 name=trial.
    """
    from .commands.run import run_workflow

    with _plain_errors():
        run_workflow(context.args, slurm=slurm)


@app.command()
def browse(results: Results = Path("results"), ascii_only: Ascii = False) -> None:
    """Find stored runs and play them in the terminal."""
    from .commands.watch import browse

    with _plain_errors():
        browse(results, ascii_only=ascii_only)


@app.command(context_settings=_PASS_ON, options_metavar="[OPTIONS] [--PARAMETER VALUE]...")
def fly(context: typer.Context, ascii_only: Ascii = False) -> None:
    """Simulate one run now, and play it.

    It takes --seed, --run and any parameter of the model, for example:

    flocktui fly --model small --birds 20 --search-angle 170
    """
    from .commands.watch import fly

    with _plain_errors():
        fly(context.args, ascii_only=ascii_only)


@app.command()
def show(
    file: File,
    run: Run = None,
    time: Annotated[int | None, typer.Option(help="The step. By default, the last.")] = None,
) -> None:
    """Print one frame and its indicators as plain ASCII."""
    from .commands.show import frame_as_text

    with _plain_errors():
        print(frame_as_text(file, run, time))


@app.command()
def animate(
    file: File,
    run: Run = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .gif or .webp file.")] = Path(
        "flock.gif"
    ),
    seconds: Annotated[float, typer.Option(min=0.1, max=60, help="The longest it may last.")] = 10,
    width: Annotated[int, typer.Option(min=200, max=2000, help="In pixels.")] = 640,
) -> None:
    """Write a run as an animation."""
    from .commands.animate import write_animation

    with _plain_errors():
        write_animation(file, run, output, seconds, width)


@app.command()
def verify(
    results: Results = Path("results"),
    sample: Annotated[int, typer.Option(min=1, help="How many runs of each file.")] = 10,
    everything: Annotated[bool, typer.Option("--all", help="Every run.")] = False,
) -> None:
    """Simulate stored runs again, and report any difference.

    The exit status is 1 if a run differs or a file cannot be read.
    """
    from .commands.verify import verify

    with _plain_errors():
        raise typer.Exit(0 if verify(results, None if everything else sample) else 1)


@app.command()
def clean(
    results: Annotated[Path, typer.Argument(help="A study's folder, or one above it.")] = Path(
        "results"
    ),
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Delete without asking.")] = False,
) -> None:
    """Delete the run files that no study uses, once confirmed."""
    from .commands.clean import clean

    with _plain_errors():
        clean(results, lambda question: yes or typer.confirm(question))
