"""Draws one picture and saves it."""

from importlib import import_module

import matplotlib.style
from matplotlib.figure import Figure

from ...files import replacing
from ..contents import FIGURE_FORMATS, Picture, figure_file
from ..results import Results
from .style import SETTINGS


def render(results: Results, picture: Picture) -> None:
    module, function = picture.draw.split(".")
    with matplotlib.style.context(["default", SETTINGS]):
        figure: Figure = getattr(import_module(f".{module}", __package__), function)(
            results, *picture.arguments
        )
        for suffix in FIGURE_FORMATS:
            with replacing(results.folder / figure_file(picture, suffix)) as partial:
                # With no date in it, the same study gives the same bytes.
                figure.savefig(partial, format=suffix, metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # the first format's layout serves the rest
