"""Checks that a column has either words or numbers, as it could hold both only as text."""

from collections.abc import Iterable

from .arrays import Array, has_value
from .inputs import InputError, format_value
from .source_locations import SourceLocation


class WordsOrNumbers:
    """Refuses the values of one indicator or result, once it has seen a word and a number."""

    def __init__(self, subject: str, location: SourceLocation | None) -> None:
        self._subject, self._location = subject, location
        self._examples: dict[bool, object] = {}

    def add(self, parts: Iterable[Array]) -> None:
        for values in parts:
            is_word = values.dtype.kind == "U"
            if is_word not in self._examples and has_value(values).any():
                self._examples[is_word] = values[has_value(values)][0].item()
        if len(self._examples) == 2:
            message = (
                f"the {self._subject} gave both the word {self._examples[True]!r} and the value "
                f"{format_value(self._examples[False])}. Give only words or only numbers, and "
                "None for no value."
            )
            raise self._location.error(message) if self._location else InputError(message)
