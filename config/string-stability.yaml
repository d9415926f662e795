# When does a V break up? Each flock starts as a perfect V, and flies for two minutes in gusts.
# docs/dynamics.md has what it finds.
indicators: [formation, groups, tip_spacing_sd, drag_saving, watts_saved]
runs: 200
trajectories: 2
sweeps:
  delay:
    model: dynamic
    start: v
    steps: 1200
    reaction_delay: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    birds: [5, 10, 15, 25, 35, 50]
