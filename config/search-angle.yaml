# Nathan and Barbosa (2008) remark that 170° is typical of search angles down to about 120°.
runs: 1000
trajectories: 10
sweeps:
  angle:
    model: large
    birds: 25
    search_angle: [90, 100, 110, 120, 130, 140, 150, 160, 170, 180]
