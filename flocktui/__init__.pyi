# The public names. Editors read this file, and so does lazy_loader.
from .cli.run import run
from .engine import __version__
from .engine.api.compare import compare
from .engine.api.inference import flight_means, null_test
from .engine.api.load import load
from .engine.api.measure import measure
from .engine.api.read_tracks import read_tracks
from .engine.api.simulate import simulate
from .engine.api.table import table
from .engine.core.space import Space
from .engine.core.variables import Variable
from .engine.models.base import Model, parameter
from .engine.models.flight import Flight, Streams
from .engine.models.migrants.models import Migrants, SmallMigrants
from .engine.models.rivals.boids import Flake, Reynolds
from .engine.models.rivals.fuzzy import Fuzzy
from .engine.models.starts import place
from .engine.models.thesis.bird import Bird, Move, Move3D
from .engine.models.thesis.large import LargeBirds
from .engine.models.thesis.small import SmallBirds
from .engine.plugins.define import indicator, model
from .engine.plugins.kernel import kernel
from .engine.plugins.wake import interference

__all__ = [
    "Bird",
    "Flake",
    "Flight",
    "Fuzzy",
    "LargeBirds",
    "Migrants",
    "Model",
    "Move",
    "Move3D",
    "Reynolds",
    "SmallBirds",
    "SmallMigrants",
    "Space",
    "Streams",
    "Variable",
    "__version__",
    "compare",
    "flight_means",
    "indicator",
    "interference",
    "kernel",
    "load",
    "measure",
    "model",
    "null_test",
    "parameter",
    "place",
    "read_tracks",
    "run",
    "simulate",
    "table",
]
