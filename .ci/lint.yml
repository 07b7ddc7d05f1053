name: sartor-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - clang=22  # For the headers that clang-tidy needs.
  - clang-format=22
  - clang-tools=22
  - ruff
  - mypy
