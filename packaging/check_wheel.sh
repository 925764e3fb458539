#!/bin/sh
# Build the wheel into dist/, and run its self-test away from the checkout, with the libraries in .venv.
set -eu
cd "$(dirname "$0")/.."
python=$PWD/.venv/bin/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf build/lib dist/wdgui-*.whl # setuptools would pack files that an earlier build left
"$python" -m pip wheel --quiet --no-deps --wheel-dir dist .
"$python" -m venv --without-pip "$scratch/venv"
"$python" -m pip --python "$scratch/venv/bin/python" install --quiet --no-deps dist/wdgui-*.whl

# A folder named in a .pth file lends its packages but not its own .pth files, so the checkout stays out of reach.
packages='import sysconfig; print(sysconfig.get_path("platlib"))'
"$python" -c "$packages" >"$("$scratch/venv/bin/python" -c "$packages")/libraries.pth"
cd "$scratch"
venv/bin/wdgui self-test
