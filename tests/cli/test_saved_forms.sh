#!/usr/bin/env bash
# Every kind of text file gives the same plan however it was saved.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Each form is a filter. These suit any text.
crlf() { sed 's/$/\r/'; }
cr() { tr '\n' '\r'; }
marked() { printf '\xef\xbb\xbf' && cat; }
utf16() { marked | crlf | iconv -f UTF-8 -t UTF-16LE; }
unended() { printf %s "$(cat)"; }
packed() { gzip; }
any_text=(crlf cr marked utf16 unended packed)

# These suit a table with commas.
tabs() { tr , '\t'; }
spaces() { tr , ' '; }
german() { tr ,. ';,'; }
quoted() { sed -E 's/[^,]+/"&"/g'; }
commented() { echo '# made by hand' && sed 's/$/ # checked/'; }
titled() { printf 'Results of the second run\n\n' && cat; }
spaced() { sed G; }
trailing() { sed 's/$/,/'; }
fortran() { sed 's/1200/1.2D+03/g'; }
# shellcheck disable=SC2034 # `same` takes it by name
any_table=("${any_text[@]}" tabs spaces german quoted commented titled spaced trailing fortran)

# result ARGUMENT...: the plan, but for what names the files.
result() {
    succeeds "$@" --json
    sed -E 's/"((absolute_)?path|description|source)": "([^"\\]|\\.)*"(, )?//g' out |
        grep -v '^ *,\?$'
}

# same FORMS TEXT ARGUMENT...: the argument FILE stands for the file.
same() {
    local -n forms=$1
    local name='a b é.TXT' arguments=("${@:3}") form clean
    printf %b "$2" >clean
    clean=$(result "${arguments[@]/FILE/clean}")
    for form in "${forms[@]}"; do
        "$form" <clean >"$name"
        [[ $(result "${arguments[@]/FILE/$name}") == "$clean" ]] || fail "$form changes ${*:3}"
    done
    [[ $(result "${arguments[@]/FILE/-}" <clean) == "$clean" ]] || fail "stdin changes ${*:3}"
}

fast=(--effort fast --threads 1)
square='0,1.5,1200\n1.5,0,2\n1200,2,0\n'
place=(place --pattern stencil:3 "${fast[@]}" --machine FILE)
matrix='%%MatrixMarket MATRIX Coordinate real general\n3 3 3\n1 2 1.5\n2 3 2\n3 1 1200\n'

same any_table "$square" partition FILE --parts 2 "${fast[@]}"
same any_table '1,1,0\n1,0,0\n' score mesh:2x3 FILE
same any_table 'x,y\n0.5,3\n1200,7.25\n' partition FILE --bins 2x2 --domain 0:2000 --parts 2 "${fast[@]}"
same any_table 'host,speed\nn1,1.5\nn2,1200\n' tile --speeds FILE --scheme columns
same any_table '3\n1200\n' shape torus:35x35 --size 1 --busy FILE "${fast[@]}"
same any_table "$square" "${place[@]}"
same any_table 'from,to,time\na,b,1.5\na,c,1200\nb,c,2\n' "${place[@]}"
same any_table "$square" place --machine mesh:3 --pattern FILE "${fast[@]}"
same any_table '1,2\n2,1200\n1200,1\n' decycle FILE
same any_text 'SwitchName=s Nodes=a[1-3]\n' "${place[@]}"
same any_text '2\n\n0 1\n1 0\n\n0 3\n3 0\n' place --machine mesh:2 --pattern FILE "${fast[@]}"
same any_text '%%MatrixMarket matrix array real general\n2 2\n0\n3\n1\n0\n' \
    place --machine mesh:2 --pattern FILE "${fast[@]}"
same any_text '3 2\n2\n1 3\n2\n' decycle FILE
same any_text 'p edge 3 2\ne 1 2\ne 2 3\n' decycle FILE
same any_text "$matrix" partition FILE --grid 2x1 "${fast[@]}"

# A plan too, with a name from beyond UTF-16's basic plane, and with 8 written as 8.0.
printf %b "$square" >𝑤.csv
succeeds partition 𝑤.csv --parts 2 -o plan.json "${fast[@]}"
with_points() { sed -E '/"sides"/s/[0-9]+/&.0/g'; }
for form in "${any_text[@]}" with_points; do
    "$form" <plan.json >saved.json
    succeeds verify saved.json
    succeeds place --machine mesh:2 --pattern saved.json "${fast[@]}"
done
succeeds verify - <plan.json

# The options that a message names are there to be used, before or after the file.
printf '1,030\n5\n' >busy
fails 2 '--separator space --decimal point' shape torus:35x35 --size 1 --busy busy
succeeds shape torus:35x35 --size 1 --busy busy --separator space --decimal point --json
holds '.options.busy == [1030, 5]'
printf %b "${matrix/1.5/1,500}" >traffic
fails 2 '--decimal' place --machine mesh:3 --pattern traffic
