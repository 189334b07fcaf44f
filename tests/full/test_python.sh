#!/usr/bin/env bash
# The Python package, as CMake installs it, passes its tests and runs the examples of its manual.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

"$PYTHON" -c 'import matplotlib, netCDF4, networkx, pandas, pytest, scipy, xarray' 2>err || skip "$(tail -n 1 err)"
install_toroid
export MPLBACKEND=agg PYTHONPATH=$prefix/lib/python3/dist-packages
# A search that cannot be stopped, or a GIL that is kept, shows as a hang.
runs timeout 600 "$PYTHON" -m pytest -q -p no:cacheprovider "$TOROID_SOURCE/tests/python"

example certificates.md python >records.py
echo 'print(*(name for name, _ in records("plan.cert")))' >>records.py
succeeds partition mesh:8x8 --parts 4 --certificate plan.cert
runs "$PYTHON" records.py
prints '^toroid-evidence graph axes '

ln -s "$TOROID_SOURCE/examples" examples
example python.md python >manual.py
runs "$PYTHON" manual.py
[[ $(grep -c '^rank ' rankfile.txt) == 64 ]] || fail "the manual's rankfile has not 64 ranks"
