"""How much a report draws. The forecast reads these too, and must not wait for matplotlib."""

MOST_CELLS_OVER_TIME, RUNS_OVER_TIME, FRAMES_OVER_TIME = 12, 20, 41
MOST_PANELS_OF_A_SAMPLE, MOST_DOTS = 24, 400
PAIRS_IN_A_NULL_DRAW = 1_000_000
