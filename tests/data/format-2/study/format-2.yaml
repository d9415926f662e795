plugins: [mine.py]
runs: 3
steps: 20
sweeps:
  a: {model: [large, flake, drift], birds: 4}
