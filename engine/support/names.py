"""Names of studies and sweeps, which become names of files."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

from .inputs import InputError, error_context, invalid_value_message

_LONGEST = 100  # bytes
_FORBIDDEN = "/\\{}"  # Snakemake takes braces for wildcards


def checked_name(key: str, name: object) -> str:
    """Validate a name, and normalize it so that composed and decomposed accents are the same."""
    text = unicodedata.normalize("NFC", name).strip() if isinstance(name, str) else ""
    require_locale_for(text)
    if (
        not text
        or not text.isprintable()
        or text.startswith(".")
        or set(text) & set(_FORBIDDEN)
        or len(text.encode()) > _LONGEST
    ):
        wanted = f"text of up to {_LONGEST} bytes, with no {' '.join(_FORBIDDEN)} or leading dot"
        raise InputError(invalid_value_message(key, name, wanted))
    return text


def study_name(name: object) -> str:
    text = checked_name("name", name)
    if re.search(r"<\w+>", text):  # Snakemake reads <word> in a marker file's path as a variable
        raise InputError(invalid_value_message("name", name, "text with no <word> in it"))
    return text


def require_locale_for(file_name: str) -> None:
    encoding = sys.getfilesystemencoding()
    try:
        file_name.encode(encoding)
    except UnicodeEncodeError:
        raise InputError(
            f"{file_name!a} cannot be a file's name in this locale, whose encoding is {encoding}. "
            "Use a UTF-8 locale, as with LC_ALL=C.UTF-8, or a name in plain letters."
        ) from None


def named_entries(
    given: object, key: str, thing: str, example: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the checked names and the settings in a mapping, such as a study's analyses."""
    if given is None:
        return
    if not (given and isinstance(given, dict)):
        raise InputError(invalid_value_message(key, given, f"one or more named {key}, {example}"))
    seen = set()
    for typed_name, settings in given.items():
        name = checked_name(f"a name under {key}", typed_name)
        with error_context(f"{thing} {name}"):
            if name.casefold() in seen:
                raise InputError(f"{key} has this name twice, or one that differs only in case.")
            if not isinstance(settings, dict | None):
                raise InputError(
                    invalid_value_message("it", settings, f"a mapping of settings, {example}")
                )
        seen.add(name.casefold())
        yield name, settings or {}
