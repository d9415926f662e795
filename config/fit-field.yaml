# Can the thesis's birds make a V as narrow as that of Canada geese? Gould and Heppner (1974) measured
# 34° ± 6° in five flocks, as reviewed by Lebar Bajec and Heppner (2009). We assume flocks of 15 birds.
analyses:
  geese:
    fit: {opening_angle: {mean: 34, sd: 6}}
    birds: 15
    points: 8192
    ranges: {region_depth: {from: 25, to: 250}}
    candidates:
      large: {model: large, ranges: {optimal_spacing: {from: -20, to: 10}}}
      small: {model: small, ranges: {clearance: {from: 0, to: 35}}}
