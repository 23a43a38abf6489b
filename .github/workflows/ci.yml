name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - name: Keep the fixtures' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py pytest -m "slow or not slow"

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py ruff check .
      - run: python run.py ruff format --check .
      - run: python run.py lint-imports
      - run: python run.py pip install --quiet --editable ".[semantic]"
      - name: Check types as each system sees them
        run: for platform in linux darwin win32; do python run.py mypy --platform "$platform"; done
      - run: python run.py python scripts/check_install.py
      - run: python run.py python scripts/kill_scans.py 120
