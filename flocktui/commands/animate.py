"""flocktui animate."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from engine.files import replacing
from engine.inputs import InputError, refusal

from ..replay import Replay
from ..text import printable
from .progress import with_progress
from .show import open_file

_FORMATS = {".gif": "GIF", ".webp": "WEBP"}
_FRAME_MS, _LAST_FRAME_MS = 40, 2000
_OVERSAMPLING = 2  # Pillow draws without anti-aliasing
_INK, _LEADER, _QUIET = "#1d2430", "#D55E00", "#5a6473"


def write_animation(file: Path, run: int | None, output: Path, seconds: float, width: int) -> None:
    if output.suffix.lower() not in _FORMATS:
        raise InputError(refusal("--output", str(output), "a .gif or .webp file"))
    replay = open_file(file, run)
    if replay.only_the_end:
        raise InputError(f"There is nothing to animate. {replay.remark.split('. ')[0]}.")
    count = min(replay.last + 1, max(2, int(seconds * 1000 / _FRAME_MS)))
    times = np.linspace(0, replay.last, count).round().astype(int).tolist()
    boxes = [replay.box(time) for time in times]
    shape = min(1.0, max(0.4, max(box.height for box in boxes) / max(box.width for box in boxes)))
    size = width, int(width * shape) + 40
    progress = with_progress(times, "Drawing")
    first, *rest = (_picture(replay, time, size) for time in progress)
    with replacing(output) as partial:
        durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
        first.save(
            partial,
            _FORMATS[output.suffix.lower()],
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
        )
    print(f"Wrote {printable(output)}: run {replay.run}, steps 0 to {replay.last}.")


def _picture(replay: Replay, time: int, size: tuple[int, int]) -> Image.Image:
    width, height = (side * _OVERSAMPLING for side in size)
    image = Image.new("RGB", (width, height), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(12 * _OVERSAMPLING)
    pen.text((10, 8), replay.title, _QUIET, font)
    pen.text((10, height - 8), f"step {time}", _QUIET, font, "ld")

    box, wingspan = replay.box(time), replay.model.wingspan
    scale = min(
        width / (box.width + 2 * wingspan), (height - 40 * _OVERSAMPLING) / (box.height + wingspan)
    )
    x, y, heading = replay.frame(time)
    places = (x - box.x) * scale + width / 2 + 1j * (height / 2 - (y - box.y) * scale)
    ahead = (
        wingspan
        * scale
        * np.exp(-1j * (np.full(len(x), math.pi / 2) if heading is None else heading))
    )
    nose = 0.3 if heading is None else 0.9  # longer, where it tells the direction
    leads = replay.leading(time)
    if leads.any():
        pen.text((width - 10, height - 8), "leaders are ringed", _LEADER, font, "rd")
    if replay.model.yardstick().on_torus:
        across, down = box.width * scale / 2, box.height * scale / 2
        pen.rectangle(
            (width / 2 - across, height / 2 - down, width / 2 + across, height / 2 + down),
            outline=_QUIET,
        )
    for place, forward, is_leader in zip(places, ahead, leads, strict=True):
        colour = _LEADER if is_leader else _INK
        wings, body = (
            place + forward * np.array([0.5j, -0.5j]),
            place + forward * np.array([nose, -0.15 + 0.13j, -0.15 - 0.13j]),
        )
        pen.line([(point.real, point.imag) for point in wings], colour, 2 * _OVERSAMPLING - 1)
        if is_leader:
            pen.circle(
                (place.real, place.imag), abs(forward) * 0.33, outline=colour, width=_OVERSAMPLING
            )
        pen.polygon([(point.real, point.imag) for point in body], colour)
    return image.reduce(_OVERSAMPLING).quantize(32, dither=Image.Dither.NONE)
