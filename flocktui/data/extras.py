"""The packages that only some commands need, and that a plain install therefore leaves out."""

from importlib.util import find_spec

from flocktui.engine.support.inputs import InputError

_EXTRAS = {
    "slurm": ("snakemake_executor_plugin_slurm", "snakemake-executor-plugin-slurm"),
    "video": ("av", "av"),
}
"""Each extra of pyproject.toml, with the module and the package that it brings."""


def require_extra(extra: str, purpose: str) -> None:
    module, package = _EXTRAS[extra]
    if not find_spec(module):
        raise InputError(f"{purpose} needs the extra {extra}. Add it with: pip install {package}")
