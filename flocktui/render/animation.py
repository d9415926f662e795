"""A run as an animation, or one of its frames as a picture."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from flocktui.engine.support.files import replacing
from flocktui.engine.support.inputs import InputError, invalid_value_message, join_with_or

from ..data.extras import require_extra
from ..data.replay import Replay
from .camera import box_of
from .scene import marks

ANIMATIONS, STILLS = (".gif", ".webp", ".mp4"), (".png", ".pdf", ".svg")
SIGNATURE = "Made by flocktui animate"
"""The mark in a file's metadata by which the command knows that it may replace that file."""
SECONDS, WIDTH = 10, 640
_XMP = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
    f'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="{SIGNATURE}"/></rdf:RDF>'
).encode()
_FRAME_MS, _LONGEST_HOLD_MS = 40, 2000
_OVERSAMPLING = 2  # Pillow draws without anti-aliasing
_INK, _LEADER, _MARK, _QUIET = "#1d2430", "#D55E00", "#0072B2", "#5a6473"


def require_format(what: str, output: Path) -> None:
    if output.suffix.lower() not in (*ANIMATIONS, *STILLS):
        raise InputError(
            invalid_value_message(
                what, str(output), f"a {join_with_or((*ANIMATIONS, *STILLS))} file"
            )
        )


def write_still(replay: Replay, time: int, output: Path, width: int = WIDTH) -> None:
    from flocktui.engine.report.figures.birds import gallery, still_of
    from flocktui.engine.report.figures.fonts import every_letter_drawn
    from flocktui.engine.report.figures.style import house_style

    still = still_of(
        f"{replay.title}\n{replay.setup.time_text(time)}", replay.run, replay.index(time)
    )
    with house_style(), replacing(output) as partial:
        figure = gallery([still if len(still.x) else "No bird is in this frame."], 1, 4.4)[0]
        kind, signed = output.suffix[1:].lower(), {"Creator": SIGNATURE}
        with every_letter_drawn(figure, kind):
            figure.savefig(partial, format=kind, dpi=width / 4.4, metadata=signed)


def write_animation(
    replay: Replay,
    output: Path,
    seconds: float = SECONDS,
    width: int = WIDTH,
    progress: Callable[[Sequence[int]], Iterable[int]] = iter,
) -> None:
    """Write an animation that lasts at most `seconds`, including a pause on the last frame."""
    if replay.only_the_end:
        raise InputError(f"There is nothing to animate. {replay.why_no_frames}")
    slots = int(seconds * 1000 / _FRAME_MS)
    hold = max(1, min(slots // 5, _LONGEST_HOLD_MS // _FRAME_MS))
    steps = replay.with_birds if replay.setup.observation else np.arange(replay.last + 1)
    chosen = np.linspace(0, len(steps) - 1, min(len(steps), slots - hold + 1))
    times = steps[chosen.round().astype(int)].tolist()
    boxes = [box_of(replay, time) for time in times]
    shape = min(1.0, max(0.4, max(box.height for box in boxes) / max(box.width for box in boxes)))
    size = width, int(width * shape) + 40
    pictures = (_picture(replay, time, size) for time in progress(times))
    with replacing(output) as partial:
        if output.suffix.lower() == ".mp4":
            _write_video(partial, pictures, size, hold)
            return
        first, *rest = (picture.quantize(32, dither=Image.Dither.NONE) for picture in pictures)
        durations = [_FRAME_MS] * len(rest) + [hold * _FRAME_MS]
        first.save(
            partial,
            output.suffix[1:].upper(),
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
            comment=SIGNATURE,  # for a GIF
            xmp=_XMP,  # for WebP
        )


def _write_video(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], hold: int
) -> None:
    require_extra("video", "Writing .mp4")
    import av

    with av.open(str(path), "w", format="mp4") as video:
        video.metadata["comment"] = SIGNATURE
        stream = video.add_stream("h264", 1000 // _FRAME_MS)
        codec = stream.codec_context
        codec.width, codec.height = (side // 2 * 2 for side in size)  # players need even sizes
        for picture in pictures:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture))))
        for _ in range(hold - 1):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture))))
        video.mux(stream.encode())


@cache
def _font(text: str) -> ImageFont.FreeTypeFont:
    """The font of the report's figures. Pillow's default font has no accented letters."""
    from flocktui.engine.report.figures.fonts import font_file_for

    return ImageFont.truetype(font_file_for(text), 11 * _OVERSAMPLING)


def _picture(replay: Replay, time: int, size: tuple[int, int]) -> Image.Image:
    width, height = (side * _OVERSAMPLING for side in size)
    image = Image.new("RGB", (width, height), "white")
    pen, font = ImageDraw.Draw(image), _font(replay.title)
    pen.text((10, 8), replay.title, _QUIET, font)
    pen.text((10, height - 8), replay.setup.time_text(time), _QUIET, font, "ld")

    box, wingspan = box_of(replay, time), replay.space.wingspan
    scale = min(
        width / (box.width + 2 * wingspan), (height - 40 * _OVERSAMPLING) / (box.height + wingspan)
    )
    x, y, heading = replay.frame(time)
    heading = None if heading is None or replay.space.has_regions else np.nan_to_num(heading)
    positions = (x - box.x) * scale + width / 2 + 1j * (height / 2 - (y - box.y) * scale)
    ahead = (
        wingspan
        * scale
        * np.exp(-1j * (np.full(len(x), math.pi / 2) if heading is None else heading))
    )
    nose = 0.3 if heading is None else 0.9  # longer when the nose shows the heading
    leads = replay.leading(time)
    if leads.any():
        pen.text((width - 10, height - 8), "leaders are ringed", _LEADER, font, "rd")
    if replay.space.on_torus:
        across, down = box.width * scale / 2, box.height * scale / 2
        pen.rectangle(
            (width / 2 - across, height / 2 - down, width / 2 + across, height / 2 + down),
            outline=_QUIET,
        )
    model_values = replay.model_values(time)
    letters = {name: letter for name, letter in marks(replay).items() if model_values[name].any()}
    legend = (
        f"{letter}: {replay.run.variables[name].title.lower()}" for name, letter in letters.items()
    )
    pen.text((width / 2, height - 8), "   ".join(legend), _MARK, font, "md")
    for bird in np.flatnonzero(~np.isnan(x)):
        position, forward, is_leader = positions[bird], ahead[bird], leads[bird]
        mark = "".join(letter for name, letter in letters.items() if model_values[name][bird])
        pen.text((position.real, position.imag + 8), mark, _MARK, font, "ma")
        colour = _MARK if mark else _LEADER if is_leader else _INK
        wings, body = (
            position + forward * np.array([0.5j, -0.5j]),
            position + forward * np.array([nose, -0.15 + 0.13j, -0.15 - 0.13j]),
        )
        pen.line([(point.real, point.imag) for point in wings], colour, 2 * _OVERSAMPLING - 1)
        if is_leader:
            pen.circle(
                (position.real, position.imag),
                abs(forward) * 0.33,
                outline=colour,
                width=_OVERSAMPLING,
            )
        pen.polygon([(point.real, point.imag) for point in body], colour)
    return image.reduce(_OVERSAMPLING)
