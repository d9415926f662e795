import numpy as np
import pytest

from flocktui.engine.core.wording import with_interval
from flocktui.engine.support.statistics import Estimate


@pytest.mark.parametrize(
    ("mean", "margin", "spec", "text"),
    [
        (0.3, 0.02, ".1f", "0.30 (0.28 to 0.32)"),
        (0.3, 0.2, ".2f", "0.30 (0.10 to 0.50)"),
        (0.61, 0.0004, ".0%", "61.00% (60.96% to 61.04%)"),
        (1000.3, 0.02, "", "1000.30 (1000.28 to 1000.32)"),
        (2.5, 0.5, "", "2.5 (2 to 3)"),
        (12.31, 0.02, "+.3g", "+12.31 (+12.29 to +12.33)"),
        (0.3, 1e-16, ".1f", "0.3"),
        (0.3, np.nan, ".1f", "0.3"),
    ],
)
def test_digits_follow_the_width_of_the_interval(mean, margin, spec, text):
    assert with_interval(Estimate(9, mean, 1, mean - margin, mean + margin), spec) == text
