"""Every part that a report may have, in the order of their sections."""

from ..report.analyses.part import AnalysisPart
from ..report.real_birds.analysis import RealBirds
from ..report.sweeps import Sweeps
from ..reproduction.outlook.analysis import Outlook
from ..reproduction.rivals.analysis import Rivals
from ..reproduction.thesis.analysis import Thesis

REPORT_PARTS = (AnalysisPart, Sweeps, RealBirds, Thesis, Rivals, Outlook)
