#!/usr/bin/env bash
# Before a release: adds what is new to the record of the interface. It never takes anything away.
set -euo pipefail
cd "$(dirname "$0")"
TOROID_SOURCE=../..
TOROID=../../build/toroid
source interface.sh

for kind in functions constants flags; do
    touch $kind.txt
    list_$kind | LC_ALL=C sort -u -o $kind.txt - $kind.txt
done
