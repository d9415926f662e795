# The thesis's future work (§7.2), by rules of our own. See docs/beyond.md.
chapters: [outlook]
runs: 200
trajectories: 3
sweeps:
  order:
    model: migrants
    update: [sequential, simultaneous, asynchronous]
  delay:
    model: migrants
    update: simultaneous
    delay: [0, 1, 3, 10, 20, 30]
  gusts:
    model: migrants
    gust: [0, 0.1, 0.3, 0.5, 1, 1.5, 2, 3]
  height:
    model: [migrants, small_migrants]
    arena_height: [0, 50, 100, 200]
  turns:
    model: migrants
    birds: 15
    steps: 20000
    stamina: [10, 30, 100, 300, 1000, 3000, 10000, none]
  distance:
    model: migrants
    birds: 15
    steps: [500, 1000, 2000, 5000, 20000]
    stamina: [300, none]
  young:
    model: migrants
    birds: 15
    steps: 20000
    stamina: 1000
    young: 5
    young_stamina: [0.25, 0.5, 1]
  sharing:
    model: migrants
    birds: 15
    steps: 20000
    gust: [0, 0.1, 0.3, 1]
    runs: 100
