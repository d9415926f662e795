# The experiments of Nathan (2007). memory, collisions and catalogue test remarks that it makes in passing.
chapters: [thesis]
seed: 2007
runs: 1000
steps: 2000
trajectories: all
sweeps:
  large:
    model: large
    birds: [15, 25, 35]
    search_angle: [170, 180]
  small:
    model: small
    birds: [15, 25, 35]
    search_angle: [170, 180]
  clearance:
    model: small
    birds: 25
    search_angle: 180
    clearance: [0, 5, 10, 15, 20]
  memory:
    model: large
    birds: 25
    search_angle: 180
    memory: [0, 0.25, 0.5, 0.75]
  collisions:
    model: large
    birds: 25
    search_angle: 180
    body_length: [0, 9]
  catalogue:
    model: large
    birds: 15
    search_angle: 170
    runs: 5000  # an inverted V turns up about once in 1,000
  article:  # the gap rule of Nathan and Barbosa (2008), whose means we compare with
    model: large
    birds: [15, 25, 35]
    search_angle: [170, 180]
    gap_choice: nearest
    trajectories: 0
