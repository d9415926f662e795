runs: 2
steps: 20
sweeps:
  a:
    sample: {points: 3, ranges: {birds: {from: 3, to: 6}, region_depth: {from: 30, to: 90}}}
