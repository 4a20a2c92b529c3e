name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.15", steps: readme lint manual wheel tests }
          - { os: ubuntu-latest, python: "3.11", steps: lowest }
          - { os: ubuntu-latest, python: "3.14", steps: scanpy }
          - { os: macos-latest, python: "3.15", steps: readme tests }
          - { os: windows-latest, python: "3.15", steps: readme tests }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run ${{ matrix.steps }}
        shell: bash
