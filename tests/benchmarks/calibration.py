"""False positives and coverage in random flocks: python -m tests.benchmarks.calibration"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import pandas as pd

from tests.benchmarks.measuring import heading
from tests.engine.inference.flocks import coverage, false_positives

if __name__ == "__main__":
    flocks = int(sys.argv[1]) if sys.argv[1:] else 200
    cases = list(product((5, 15), (20, 1000)))
    with ProcessPoolExecutor() as pool:
        for method in ("rotation", "time_shift"):
            heading(f"Of {flocks} flocks, the share with p ≤ 0.05 by {method}")
            rates = pool.map(partial(false_positives, method, flocks), *zip(*cases, strict=True))
            print(pd.concat(rates, axis=1, keys=cases, names=["birds", "seconds"]).round(3))
        heading(f"Of {flocks} flocks, the share that get an interval, and of those, that it covers")
        cases = list(product((5, 15), (20, 100, 200, 2000)))
        shares = pool.map(partial(coverage, flocks), *zip(*cases, strict=True))
        print(pd.concat(shares, axis=1, keys=cases).round(2).to_string())
