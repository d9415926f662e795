import pandas as pd
import pytest

import flocktui
from tests.engine.tracks.flights import WINGSPAN


@pytest.fixture
def read(tmp_path):
    """Saves a table, a text or bytes, reads that file, and checks that it is left as it was."""

    def read(content, name="geese.csv", **settings):
        path = tmp_path / name
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        content = content if isinstance(content, bytes) else content.encode()
        path.write_bytes(content)
        tracks = flocktui.read_tracks(path, **{"wingspan": WINGSPAN, **settings})
        assert path.read_bytes() == content
        return tracks

    return read
