import ast
import json

from flocktui.engine.plugins.revisions import RECORD, built_in_code
from flocktui.engine.support.sources import digest, meaning
from tests.revisions import golden

ENTRIES = json.loads(RECORD.read_bytes())


def test_the_record_is_of_todays_code():
    stale = "Renew it with: envs/run python -m tests.revisions"
    assert {key: entry["code"] for key, entry in ENTRIES.items()} == built_in_code(), stale


def test_each_revision_gives_its_golden_numbers():
    for key, entry in ENTRIES.items():
        for machine, numbers in golden(key).items():
            assert entry["golden"].get(machine, numbers) == numbers, key


def test_the_meaning_of_code_is_the_same_in_any_python():
    code = 'def f(a, *, b=0):\n    """Words."""\n    return f"{a!r:>{b}} é", a[1:], -0.0  # why'
    assert digest(meaning(ast.parse(code))) == "7b9b43f4794e"
    assert meaning(ast.parse(code.replace("b=0", "b=False"))) != meaning(ast.parse(code))
