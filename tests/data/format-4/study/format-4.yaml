plugins: [mine.py]
runs: 3
steps: 20
trajectories: 2
sweeps:
  a: {model: slow, birds: 4, arena_height: 50}
  b: {model: dynamic, birds: 4, species: greylag_goose}
tracks:
  geese: {files: geese.csv, wingspan: 1.4, error: 0.1}
analyses:
  fit:
    fit: geese
    points: 200
    match: [compactness, depth]
    candidates:
      upwash: {model: large, steps: 200, ranges: {region_depth: {from: 30, to: 200, log: true}}}
      scatter: {model: scatter}
  which: {sensitivity: compactness, birds: 4, points: 16, ranges: {lateral_step: {from: 1, to: 5}}}
  best: {minimize: compactness, birds: 4, points: 8, runs: 4, ranges: {lateral_step: {from: 1, to: 5}}}
