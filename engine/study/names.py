"""Names of studies and sweeps, which become names of files."""

import re
import sys
import unicodedata

from ..support.inputs import InputError, invalid_value_message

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
