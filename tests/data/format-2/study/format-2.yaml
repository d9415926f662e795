plugins: [mine.py]
runs: 3
steps: 20
sweeps:
  a: {model: [large, flake, drift], birds: 4}
tracks:
  geese: {files: geese.csv, wingspan: 1.4}
