runs: 3
steps: 60
trajectories: 2
sweeps:
  a: {model: [large, small], birds: 5, search_angle: [180, 170]}
  b: {model: fuzzy, birds: 4, trajectories: 0}
