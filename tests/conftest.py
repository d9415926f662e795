from pathlib import Path

from hypothesis import settings

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
