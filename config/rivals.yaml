# The thesis's models against the three that it argues against. See docs/beyond.md.
chapters: [rivals]
runs: 200
trajectories: 10
sweeps:
  models:
    model: [large, small, reynolds, flake, fuzzy]
    birds: [15, 25, 35]
  aligned:  # as the thesis's birds start: on the open plane, all heading one way
    model: [reynolds, flake, fuzzy]
    birds: [15, 25, 35]
    world: plane
    heading_spread: 15
  circle:
    model: [reynolds, flake, fuzzy]
    start: circle
  line:
    model: [reynolds, flake, fuzzy]
    start: line
    heading_spread: 15

  # A fair try: more time, and settings on both sides of the defaults.
  longer:
    model: [reynolds, flake, fuzzy]
    steps: [2000, 10000, 20000]
    trajectories: 0
  reynolds-settings:
    model: reynolds
    centre_weight: [0.1, 0.4, 1.6]
    copy_weight: [0.05, 0.2, 0.8]
    trajectories: 0
  flake-settings:
    model: flake
    view_weight: [0.2, 0.8, 3.2]
    view_radius: [20, 40, 80]
    centre_radius: [30, 80]
    trajectories: 0
  fuzzy-settings:
    model: fuzzy
    max_turn: [5, 15, 45]
    attraction_weight: [0.25, 1]
    neighbours: [nearest, all]
    trajectories: 0
