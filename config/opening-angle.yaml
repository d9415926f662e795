# The thesis's birds make a much wider V than geese do. How far behind a bird may fly sets the angle.
indicators: [opening_angle, formation, depth, tip_spacing, compactness, drag_saving]
runs: 200
trajectories: 10
sweeps:
  depth:
    model: large
    birds: 15
    region_depth: [25, 50, 75, 100, 150, 200, 300]
