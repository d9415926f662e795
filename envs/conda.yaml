# What the jobs import, for `snakemake --sdm conda`. They bring flocktui's own code with them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - jinja2 >=3.1
  - matplotlib-base >=3.9
  - numba >=0.61
  - numpy >=2
  - pillow >=10
  - platformdirs >=4
  - pydantic >=2.11,<3
  - scipy >=1.13
  - pip
  - pip:
      - netCDF4>=1.7  # the same build as without conda
