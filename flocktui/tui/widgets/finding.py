"""The picture of what an analysis found."""

from ...data.findings import Finding
from ...render.findings import draw_finding
from .picture import Picture

_NARROWEST = 20


class FindingPicture(Picture):
    def __init__(self) -> None:
        super().__init__(bands=1)
        self._finding: Finding | None = None
        self.display = False

    def load(self, finding: Finding | None) -> None:
        self._finding, self.display = finding, finding is not None
        self.on_resize()

    def on_resize(self) -> None:
        if self._finding and self.size.width >= _NARROWEST:
            self.show(draw_finding(self._finding, *self.size))
