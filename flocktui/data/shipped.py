"""Where the workflow and the studies that come with flocktui are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# The workflow is inside the package in a wheel, and beside the package in a checkout.
IS_INSTALLED = (_PACKAGE / "workflow").is_dir()
WORKFLOW = _PACKAGE / "workflow" if IS_INSTALLED else _PACKAGE.parent
SHIPPED_STUDIES = WORKFLOW / "config"


def shipped_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED_STUDIES.glob("*.yaml"))}


def names_a_study(word: str) -> bool:
    return word in shipped_studies() or word.lower().endswith((".yaml", ".yml"))
