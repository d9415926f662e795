"""Every addition that a report may gain."""

from .rivals.addition import rivals
from .thesis.addition import thesis

ADDITIONS = (thesis, rivals)
