plugins: [mine.py]
runs: 3
steps: 20
trajectories: 2
sweeps:
  a: {model: drift, birds: 4}
  b: {birds: 4, sample: {points: 2, ranges: {region_depth: {from: 30, to: 90}}}}
  c: {model: drift, birds: 4, window: 5, runs: 2}
tracks:
  geese: {files: geese.csv, wingspan: 1.4}
