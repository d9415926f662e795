plugins: [mine.py]
runs: 3
steps: 20
trajectories: 2
sweeps:
  a: {model: drift, birds: 4}
  b: {birds: 4, sample: {points: 2, ranges: {region_depth: {from: 30, to: 90}}}}
  c: {model: drift, birds: 4, window: 5, runs: 2}
  d: {start: {tracks: geese, time: 0}, runs: 2}
tracks:
  geese: {files: geese.csv, wingspan: 1.4}
analyses:
  fit: {fit: geese, points: 256, match: [compactness], ranges: {region_depth: {from: 30, to: 200}}}
  which: {sensitivity: compactness, birds: 4, points: 16, ranges: {lateral_step: {from: 1, to: 5}}}
  best: {minimize: compactness, birds: 4, points: 8, runs: 4, ranges: {lateral_step: {from: 1, to: 5}}}
