#!/usr/bin/env bash
# Few machines have a locale with a decimal comma, so this makes one for the test that needs it.
source "$(dirname "$0")/../cli/support.sh"

localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" &>err || skip "cannot make a German locale"
LOCPATH=$PWD "$(dirname "$TOROID")/tests/test_base_number" &>out || fail "numbers follow the locale"
prints 'OK \] a_decimal_comma_changes_nothing'
