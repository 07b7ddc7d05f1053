name: sartor-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - clang-format=21
  - clang-tools=21
  - ruff
  - mypy
