"""The plugin that the manual builds up, block by block."""

import re

from tests.conftest import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


PLUGIN = "\n\n".join(block for block in blocks("extending.md", "python") if "@flocktui." in block)
