"""The plugin that the manual builds up, block by block."""

import re

from tests.conftest import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


CLUMSY, SELFISH, INDICATORS, VICSEK, ECHELON, HEALING = blocks("extending.md", "python")
PLUGIN = "\n\n".join([CLUMSY, INDICATORS, VICSEK, HEALING])
