"""The key that fits the real birds in view."""

from abc import abstractmethod
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType

from flocktui.engine.store.status import is_running
from flocktui.engine.support.inputs import InputError

from ...data.catalog import Catalog
from ...data.sources import Source
from ..background import in_background
from .base import Page

if TYPE_CHECKING:
    from ...data.study_file import StudyFile


class Fitting(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("F", "fit_birds", "Fit", tooltip="Find which rule explains these real birds")
    ]
    _is_preparing = False

    @property
    @abstractmethod
    def real_birds(self) -> Source | None: ...

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "fit_birds":
            return self.real_birds is not None
        return super().check_action(action, parameters)

    def action_fit_birds(self) -> None:
        if self.real_birds and not self._is_preparing:
            self._is_preparing = True
            self.notify("Writing the study of the fit…", timeout=2)
            self._fit(self.real_birds)

    @work
    async def _fit(self, birds: Source) -> None:
        from .cells import CellsScreen

        try:
            study = await in_background(partial(_started, birds, getattr(self.app, "plugins", [])))
            await self.open(CellsScreen(Catalog(study.folder, is_to_come=True), study))
        except (InputError, OSError) as error:
            self.report(error)
        self._is_preparing = False


def _started(birds: Source, plugins: list[str]) -> "StudyFile":
    from ...data.fit_study import study_for

    study = study_for(birds, plugins)
    if not is_running(study.folder):
        study.start()
    return study
