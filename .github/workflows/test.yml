name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  real-obs:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged  # The second OBS runs in a chroot.
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/run

  without-obs:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
          activate-environment: true
      - run: uv pip install --require-hashes -r requirements.lock
      - run: uv pip install --no-deps .
      - run: pytest -q tests/unit tests/integration/test_stand_in.py
      - run: scenewright --help
