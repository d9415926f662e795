import pytest

from flocktui.engine.study.mistakes import line_of
from flocktui.engine.study.resolve import read_study

STUDY = """\
runs: 5
indicators:
  - leaders
  - groups
sweeps:
  first:
    birds: 5
    search_angle: 170
  second:
    model: small
    birds:
      - 6
      - 7
    search_angle: 160
analyses:
  which:
    sensitivity: leaders
    ranges:
      arena: {from: 100, to: 200}
      memory: {from: 0, to: 0.5}
"""


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("runs: 5", "runs: many", 1),
        ("runs: 5", "rnus: 5", 1),
        ("- groups", "- gruops", 4),
        ("birds: 5", "birds: 0", 7),
        ("birds: 5", "brids: 5", 7),
        ("search_angle: 170", "search_angle: 1700", 8),
        ("model: small", "model: smol", 10),
        ("- 7", "- seven", 13),
        ("search_angle: 160", "search_angle: 200", 14),
        ("search_angle: 160", "gust: 1", 14),
        ("search_angle: 160", "model: large", 14),
        ("search_angle: 160", "search_angle: [160", 15),
        ("to: 0.5", "to: 5", 20),
    ],
)
def test_a_mistake_is_traced_to_its_line(tmp_path, right, wrong, line):
    (path := tmp_path / "mine.yaml").write_text(STUDY.replace(right, wrong), encoding="utf-8")
    with pytest.raises(ValueError, match=r"mine\.yaml") as error:
        read_study(path)
    assert line_of(path.read_bytes(), str(error.value).replace(f"{path}: ", "")) == line


def test_a_message_about_no_key_has_no_line():
    assert line_of(STUDY.encode(), "This needs 3 TB, but the disk has 1 GB free.") is None
