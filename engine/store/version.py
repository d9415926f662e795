"""The version of the storage format."""

from ..support.inputs import InputError

FORMAT_VERSION = 4
"""A change of format needs a migration, and a test on files in the old one."""


class NewerFormatError(InputError):
    """A file is in a later release's format, and must be left as it is."""


def require_known_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise NewerFormatError(
            f"stored in format {version}, newer than this flocktui reads ({FORMAT_VERSION}). "
            "Upgrade flocktui."
        )
