"""Every addition that a report may gain."""

from .outlook.addition import outlook
from .rivals.addition import rivals
from .thesis.addition import thesis

ADDITIONS = (thesis, rivals, outlook)
