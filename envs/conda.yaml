# What the jobs and their plugins may import, for `snakemake --sdm conda`. They bring flocktui's own code with them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - jinja2 >=3.1
  - matplotlib-base >=3.9
  - numba >=0.61
  - numpy >=2
  - openpyxl >=3.1
  - pandas >=2.2
  - pillow >=10.4
  - platformdirs >=4
  - pydantic >=2.12.2,<3
  - pyyaml >=6
  - scikit-learn >=1.6
  - scipy >=1.15
  - threadpoolctl >=3.5
  - pip
  - pip:
      # The same builds as without conda.
      - h5py>=3.12
      - lazy-loader>=0.6
      - netCDF4>=1.7
      - pyproj>=3.7
      - xarray>=2025.11
      - zlib-ng>=0.5
