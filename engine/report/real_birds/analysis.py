"""What a report says of real flights."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from ..core.variables import Variable, Variables
from ..indicators.field_savings import DRAG_CAVEAT
from ..indicators.kernels.shapes import formation_title
from ..indicators.registry import INDICATORS
from ..store.manifest import Cell
from ..store.results import Results
from ..support.arrays import mean_of_known
from .analysis import Analysis
from .contents import Chapter, Illustration, ReportSection
from .figures import flights, spacing
from .figures.birds import gallery, still_of
from .frame_samples import MOST_RUNS, MOST_SIMULATED, MOST_WHOLE_RUNS, FrameSample, frame_samples
from .table import Entry, Heading, ReportTable
from .wording import number

_LENGTHS = "Each title gives the lengths, in wingspans, within which a bird follows another."


class RealBirds(Analysis):
    name = "real-birds"

    def cells(self) -> list[Cell]:
        return self.results.manifest.observed

    @cached_property
    def _samples(self) -> list[FrameSample]:
        return frame_samples(self.results)

    @cached_property
    def _variables(self) -> Variables:
        """The indicators that say something of a real flight, with lengths in wingspans."""
        shown = {*self.results.shown(self.cells()), "share_v"}
        return {
            name: own._replace(unit="wingspans", format=".2f")
            if own.unit == "length"
            else own.in_units(self.cells()[0].setup.units)
            for name in self.results.manifest.indicators
            if name in shown
            for own in [INDICATORS[name].variable]
        }

    def dataset(self) -> xr.Dataset:
        def mean(sample: FrameSample, name: str) -> float:
            unit, value = INDICATORS[name].variable.unit, sample.means.get(name, np.nan)
            if unit == "time" and not sample.run:  # a step has no duration
                return np.nan
            return value / sample.frames.space.wingspan if unit == "length" else value

        samples = self._samples
        means = {
            name: ("flock", [mean(one, name) for one in samples], variable.attributes())
            for name, variable in self._variables.items()
        }
        counts = {
            name: ("flock", [count(one) for one in samples], Variable(title).attributes())
            for name, title, count in (
                ("frame_count", "Frames", lambda one: len(one.frames)),
                ("frames_with_arms", "Frames with an opening angle", lambda one: one.with_arms),
            )
        }
        return xr.Dataset(counts | means, {"flock": [one.title for one in samples]})

    def section(self) -> ReportSection:
        every = self._samples
        real = [one for one in every if one.run]
        own = [
            Illustration(
                f"tracks-{one.title}",
                one.title,
                "The birds' paths while they fly. The share of each shape over time, darker for "
                "more, "
                "and grey with fewer than two birds in the air. How each bird spends its time in "
                "company: it leads when it is followed and follows nobody. At most "
                f"{flights.MOST_BIRDS} birds are shown.",
                partial(flights.flight, one),
            )
            for one in real
        ]
        together = [
            Illustration(f"real-{name}", title, f"{caption} {_LENGTHS}", partial(draw, every))
            for name, title, caption, draw in (
                ("formations", "Formations", "How often each occurs.", spacing.formations),
                (
                    "bird-ahead",
                    "Where the bird ahead is",
                    "Seen from its follower, which flies up the page. Darker is more often. At the "
                    "optimum, the follower's wing tip is on the other's tip vortex.",
                    spacing.bird_ahead,
                ),
                ("tip-spacing", "Wing-tip spacing", "Negative is overlap.", spacing.tip_spacing),
            )
        ]
        table = _table(self.dataset(), self._variables)
        context = {
            "flights": list(zip(real, own, strict=True)),
            "together": together,
            "table": table,
            "beside": len(every) > len(real) and (MOST_SIMULATED, MOST_RUNS),
        }
        caption = (
            "The largest flock, in a frame with the most birds in the air, turned to fly up the "
            "page. "
            "Wings are to scale, and birds that follow no other are orange triangles."
        )
        return ReportSection(
            [Chapter("tracks", "Real birds", "tracks.html", [*own, *together], context)],
            {"real-birds": table},
            "How do the real birds fly?",
            list(_answers(real)),
            Illustration("real-frames", "In flight", caption, partial(_stills, real[:3])),
        )


def _stills(real: Sequence[FrameSample], results: Results) -> Figure:
    stills = [
        still_of(f"{one.title}, at {frame * run.setup.interval:,.1f} s", run, frame)
        for one in real
        if (run := one.run)
        for frame in [run.representative_frame]
    ]
    return gallery(stills, len(stills), 2.4 * max(1.6, len(stills)), one_scale=False)[0]


def _answers(real: Sequence[FrameSample]) -> Iterator[str]:
    for one in real:
        frames, space = len(one.frames), one.frames.space
        if not frames:
            yield f"{one.title}: no two birds are in the air at once."
            continue
        shapes = ", ".join(
            f"{formation_title(name)} {count / frames:.0%}"
            for name, count in one.formations.most_common(3)
            if count / frames > 0.005
        )
        words = (
            f"{one.title}: two birds or more fly for {frames * one.cell.setup.interval:,.0f} s. "
            f"Commonest shapes: {shapes}."
        )
        angle, tips, depth = (
            float(mean_of_known(one.values[name], 0))
            for name in ("opening_angle", "tip_spacing", "depth")
        )
        if with_arms := one.with_arms:
            words += f" The opening angle is {angle:.0f}°, in the {with_arms:,} frames with arms."
        if not np.isnan(tips):
            words += (
                f" On average {len(one.links[0]) / frames:.1f} birds follow another, at a depth of "
                f"{depth:.2f} wingspans and a wing-tip spacing of {number(tips, '.2f')}. Followers "
                "at random in the region would have a spacing of "
                f"{number(space.reach / space.wingspan / 2 - 1, '.2f')}."
            )
        yield words


def _table(means: xr.Dataset, variables: Variables) -> ReportTable:
    rows: list[list[Entry]] = [
        [counts.long_name, *(f"{count:,}" for count in counts.values)]
        for counts in (means.frame_count, means.frames_with_arms)
    ]
    for name, variable in variables.items():
        rows.append(
            [variable.label, *(number(mean, variable.format) for mean in means[name].values)]
        )
    return ReportTable(
        "Real birds",
        "Means over a flight's frames with two birds or more, which are not independent and so "
        "have "
        "no intervals. Simulated birds are measured by the real birds' lengths, in the final frame "
        f"of each run, or for an indicator of a whole flight, in up to {MOST_WHOLE_RUNS} runs that "
        f"kept their frames. {DRAG_CAVEAT}",
        [Heading("Indicator"), *(Heading(str(title)) for title in means.flock.values)],
        rows,
    )
