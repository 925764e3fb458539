name: Executable

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", "constraints.txt", ".github/workflows/app.yml"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An executable needs a C library at least as new as its builder's, so Linux is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and self-test with make
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --no-install-recommends debian-archive-keyring debootstrap fonts-dejavu-core imagemagick xauth xdotool xvfb
          make app PYTHON=python
      - name: Run in a minimal Debian
        if: runner.os == 'Linux'
        run: sudo packaging/check_bare_debian.sh "$RUNNER_TEMP/bare"
      - name: Build and self-test
        if: runner.os != 'Linux'
        run: |
          python -m pip install -c constraints.txt -e ".[app]"
          python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: wdgui-${{ runner.os }}
          path: dist/wdgui-*
          compression-level: 0
          if-no-files-found: error
