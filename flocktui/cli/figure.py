"""flocktui figure: a report's figures and panels, for a paper."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.plugins.revisions import is_as_stored
from flocktui.engine.report.build import (
    FigureFile,
    applicable,
    outlines_of,
    pictures_of,
    plugin_options,
)
from flocktui.engine.report.contents import FigureSpec, figure_file
from flocktui.engine.report.figures.render import drawn
from flocktui.engine.store.results import Results
from flocktui.engine.support.files import checksum, replacing, unused_name
from flocktui.engine.support.inputs import (
    InputError,
    counted,
    error_context,
    invalid_value_message,
    join_with_or,
    parse_float,
    unknown_key_message,
)
from flocktui.engine.workflow.report_parts import REPORT_PARTS

from ..render.text import printable
from .finding import require_no_input
from .outputs import is_signed, require_replaceable
from .progress import with_progress

_SIGNATURE = "Made by flocktui figure"
_FORMATS = ("pdf", "png", "svg")
_WIDTHS = {"single": 89, "double": 183}  # mm
_NARROWEST, _WIDEST = 50, 500
_MM_PER_INCH = 25.4
_WIDEST_FOR_ONE_COLUMN = 5  # inches in the report


def figure(
    folder: Path,
    names: list[str],
    *,
    everything: bool,
    with_panels: bool,
    output: Path | None,
    kind: str | None,
    width: str | None,
    force: bool,
) -> None:
    inches, kind = _inches(width), _format(kind, output)
    results = Results.open(folder)
    outlines = outlines_of(applicable(results, REPORT_PARTS)).values()
    pictures = {picture.file: picture for picture in pictures_of(outlines)}
    if not (names or everything):
        print(*map(printable, _listing(results, pictures)), sep="\n")
        return
    wanted = [_find(pictures, name) for name in (*names, *(pictures if everything else ()))]
    faults = [_plugin_fault(results, *choice) for choice in wanted]
    is_one_file = len(wanted) == 1 and not with_panels and not (output and _is_folder(output))
    if output and not is_one_file and not _is_folder(output):
        raise InputError(
            invalid_value_message("--output", str(output), "a folder, for several files")
        )
    possible = [choice for choice, fault in zip(wanted, faults, strict=True) if not fault]
    if possible and is_one_file:
        picture, panel = possible[0]
        output = output or unused_name(Path(f"{picture.file}{panel and '-'}{panel}.{kind}"))
        _write(results, picture, panel, inches, output, force=force)
        print(f"Wrote {printable(output)}.")
    elif possible:
        output, count = output or unused_name(Path("figures")), 0
        for index in with_progress(range(len(possible)), "Drawing"):
            picture, panel = possible[index]
            queue = [panel]
            for name in queue:
                path = output / f"{picture.file}{name and '/'}{name}.{kind}"
                panels = _write(results, picture, name, inches, path, force=force)
                if with_panels and not name:
                    queue += panels
            count += len(queue)
        print(f"Wrote {counted(count, 'file')} into {printable(output)}.")
    if any(faults):
        raise InputError("\n".join(filter(None, faults)))


def _plugin_fault(results: Results, picture: FigureSpec, panel: str) -> str:
    """Why a figure would lack a user's indicators, or have those of other code, if it would."""
    manifest, stored = results.manifest, _stored(results, picture)
    if not picture.runs_indicators:
        return ""
    for name, variable in manifest.indicators.items():
        is_users = name not in INDICATORS or INDICATORS[name].location
        is_drawn = name == panel or (not panel and (not stored or name in stored.panels))
        if is_users and is_drawn and not is_as_stored(name, variable):
            options = shlex.join(plugin_options(manifest, results.folder))
            advice = f"If you trust that, give {options}" if stored else "Run the study again."
            return (
                f"{picture.file} is not drawn, as it measures {name} with the code that made these "
                f"results. {advice}"
            )
    return ""


def _write(
    results: Results,
    picture: FigureSpec,
    panel: str,
    inches: float | None,
    path: Path,
    *,
    force: bool,
) -> list[str]:
    """Write a figure or one panel, and return the names of the figure's panels."""
    require_no_input(path, results.folder, [])
    require_replaceable(path, "figure", partial(is_signed, _SIGNATURE), force=force)
    with error_context(picture.file):
        inches = (
            inches
            or _WIDTHS["single" if panel or _is_narrow(results, picture) else "double"]
            / _MM_PER_INCH
        )
        with drawn(results, picture, panel, inches) as drawing, replacing(path) as unfinished:
            drawing.save(unfinished, path.suffix[1:].lower(), Creator=_SIGNATURE)
    for remark in drawing.remarks:
        print(f"For the caption of {printable(path.name)}: {printable(remark)}")
    return drawing.panels


def _is_narrow(results: Results, picture: FigureSpec) -> bool:
    stored = _stored(results, picture)
    return stored is not None and stored.inches <= _WIDEST_FOR_ONE_COLUMN


def _stored(results: Results, picture: FigureSpec) -> FigureFile | None:
    """What the report's file says of a figure, unless it was edited or an earlier release's."""
    name = figure_file(picture.file)
    with suppress(OSError):
        if checksum(results.folder / name) == results.manifest.derived.get(name):
            return FigureFile.read(results.folder / name)
    return None


def _listing(results: Results, pictures: dict[str, FigureSpec]) -> Iterator[str]:
    for name, picture in pictures.items():
        stored = _stored(results, picture)
        yield f"{name}: {' '.join(stored.panels)}" if stored and stored.panels else name
    yield "Name a figure, or one of its panels as FIGURE/PANEL, or give --all."


def _find(pictures: dict[str, FigureSpec], typed: str) -> tuple[FigureSpec, str]:
    """The figure and the panel of this name, which may be a path such as figures/sweep-a.svg."""
    name = typed.removeprefix("figures/")
    if name not in pictures:
        for suffix in _FORMATS:
            name = name.removesuffix(f".{suffix}")
    name, _, panel = name.partition("/")
    name = name if name in pictures or f"figure-{name}" not in pictures else f"figure-{name}"
    if name not in pictures:
        raise InputError(
            unknown_key_message(name, pictures).replace("known key", "figure of this study")
        )
    return pictures[name], panel


def _is_folder(output: Path) -> bool:
    return output.is_dir() or not output.suffix


def _format(typed: str | None, output: Path | None) -> str:
    suffix = None if output is None or _is_folder(output) else output.suffix[1:].lower()
    kind = (typed or suffix or _FORMATS[0]).lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(invalid_value_message("the format", kind, join_with_or(_FORMATS)))
    if suffix not in (None, kind):
        raise InputError(f"--format is {kind}, but --output is {output}.")
    return kind


def _inches(width: str | None) -> float | None:
    if width is None:
        return None
    with suppress(ValueError):
        size = _WIDTHS.get(width.lower()) or parse_float(width.lower().removesuffix("mm").strip())
        if _NARROWEST <= size <= _WIDEST:
            return size / _MM_PER_INCH
    wanted = f"single, double, or from {_NARROWEST} to {_WIDEST} millimetres"
    raise InputError(invalid_value_message("--width", width, wanted))
