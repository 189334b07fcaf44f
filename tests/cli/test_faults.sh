#!/usr/bin/env bash
# Outputs that cannot be written or would destroy an input, Ctrl-C, and names that must stay text.
source "$(dirname "$0")/support.sh"

hill 12 16 >grid.csv
cp grid.csv mask.csv
printf '0,9,1,7\n8,0,6,2\n1,5,0,9\n7,2,8,0\n' >costs.csv
cp costs.csv traffic.csv
printf '3\n2\n1\n' >speeds.txt
printf 'a b\nb c\nc a\n' >edges.txt
succeeds partition grid.csv --parts 4 --mask mask.csv -o plan.json --owners owners.npy

# protects FILE ARGUMENT...: the command is refused, and FILE stays as it was.
protects() {
    cp "$1" before
    fails 2 'is an input' "${@:2}"
    cmp -s "$1" before || fail "$1 was changed"
}

ln -s grid.csv link.svg
ln grid.csv same.csv
protects grid.csv partition grid.csv --parts 4 -o ./grid.csv
protects grid.csv partition grid.csv --parts 4 --picture link.svg
protects grid.csv partition grid.csv --parts 4 --owners same.csv
protects grid.csv partition - --parts 4 -o grid.csv <same.csv
protects mask.csv partition grid.csv --parts 4 --mask mask.csv -o mask.csv
protects speeds.txt partition grid.csv --parts 3 --speeds speeds.txt -o speeds.txt
protects owners.npy score grid.csv owners.npy -o owners.npy
protects grid.csv sweep grid.csv --parts 2,4 -o grid.csv
protects plan.json export plan.json --as csv -o plan.json
protects grid.csv export plan.json --as csv -o grid.csv
protects mask.csv export plan.json --as csv -o mask.csv
protects costs.csv place --machine costs.csv --pattern traffic.csv -o costs.csv
protects traffic.csv place --machine costs.csv --pattern traffic.csv -o traffic.csv
protects speeds.txt tile --speeds speeds.txt -o speeds.txt
protects edges.txt decycle edges.txt -o edges.txt
protects speeds.txt shape torus:4x4 --size 3 --busy speeds.txt -o speeds.txt
succeeds place --machine costs.csv --pattern traffic.csv -o placed.json
protects costs.csv export placed.json --as cray -o costs.csv
protects traffic.csv export placed.json --as cray -o traffic.csv

# Inputs of several files.
mkdir pings run
echo '1/2/3/0:b' >pings/a.txt
echo '1/2/3/0:a' >pings/b.txt
echo 'E 0 1 8 bytes' >run/r.0.prof
echo 'E 1 0 8 bytes' >run/r.1.prof
protects pings/a.txt place --machine pings --pattern stencil:2 -o pings/a.txt
for recording in run run/r run/r.0.prof; do
    protects run/r.1.prof place --machine pings --pattern "$recording" -o run/r.1.prof
    succeeds place --machine pings --pattern "$recording" -o run/plan.json
done
protects pings/a.txt export run/plan.json --as cray -o pings/a.txt
protects run/r.1.prof export run/plan.json --as cray -o run/r.1.prof

# A log behind standard output keeps what it had.
succeeds export plan.json --as csv
for stream in /dev/stdout /dev/fd/1; do
    echo earlier >log
    "$TOROID" export plan.json --as csv -o "$stream" >>log
    echo earlier | cat - out | cmp -s - log || fail "$stream did not add the export to the log"
done

fails 2 'both name' partition grid.csv --parts 4 -o twice.txt --owners twice.txt

# A file holds what its name says, or is refused before the search.
succeeds partition grid.csv --parts 4 --method free --effort fast -o free.json --owners owners.csv
[[ $(awk -F, '{ print NF }' owners.csv | uniq -c | xargs) == '12 16' ]] || fail "no table of 12x16"
succeeds score grid.csv owners.csv --json
holds ".parts == $(jq -c .parts free.json)"
succeeds partition mesh:3x4x5 --parts 4 -o solid.json --owners owners.txt
succeeds score mesh:3x4x5 owners.txt --json
holds ".parts == $(jq -c .parts solid.json)"
succeeds tile --speeds 1 --blocks 2x3 --owners owners.txt
[[ $(<owners.txt) == $'0 0 0\n0 0 0' ]] || fail "the blocks' owners are no table"
fails 2 'would not be a .nc file' partition grid.csv --parts 4 --owners wrong.nc
fails 2 'would not be a .csv file' partition grid.csv --parts 4 -o wrong.CSV
fails 2 'would not be a .gz file' decycle edges.txt -o wrong.json.gz
fails 2 'would not be a .png file' shape torus:4x4 --profile --csv wrong.png
fails 2 'would not be a .nc file' export plan.json --as csv -o wrong.nc
fails 2 'would not be a .csv file' export plan.json --as netcdf -o wrong.csv
fails 2 'would not be a .json file' export placed.json --as cray -o wrong.json
! compgen -G 'wrong.*' >out || fail "a refusal left a file"

# A full disk.
cp plan.json before
status=0
(ulimit -f 1 && exec "$TOROID" partition grid.csv --parts 30 -o plan.json >/dev/null 2>err) ||
    status=$?
((status == 3)) || fail "a file too large gave exit status $status"
grep -q 'cannot write plan.json' err || fail "the message does not name the file"
cmp -s plan.json before || fail "the earlier plan was lost"

# without_output DESCRIPTOR: with standard output broken, the plan is saved all the same.
without_output() {
    local status=0
    rm -f saved.json
    "$TOROID" partition grid.csv --parts 4 --json -o saved.json 1>&"$1" 2>err || status=$?
    ((status == 3)) || fail "a broken standard output gave exit status $status"
    grep -q 'cannot write to standard output' err || fail "the message does not name the cause"
    succeeds verify saved.json
}

mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-
without_output 4
if [[ -e /dev/full ]]; then
    exec 4>/dev/full
    without_output 4
fi

# Ctrl-C ends a search that would never end, and keeps its best plan. It is sent once the program
# is seen to catch it.
if [[ -e /proc/self/status ]]; then
    set -m
    "$TOROID" decycle hypercube:10 --exact --threads 1 -o stopped.json >out 2>err &
    until [[ /proc/$!/exe -ef $TOROID ]] &&
        (($(awk '/^SigCgt/ { print "0x" $2 }' "/proc/$!/status") & 2)); do
        sleep 0.05
    done
    kill -INT $!
    wait $! || fail "Ctrl-C gave exit status $?"
    set +m
    holds '.search.stopped and (.optimal | not)' stopped.json
    succeeds verify stopped.json
fi

# Names stay text.
# shellcheck disable=SC2016
name='<a>&"b" '\''c'\'' $(touch ran) \.'
cp grid.csv "$name.csv"
succeeds partition "$name.csv" --parts 2 --picture parts.svg -o named.json
[[ $(jq -r '.inputs[0].path' named.json) == "$name.csv" ]] || fail "the plan garbles the name"
grep -qF '&lt;a&gt;&amp;' parts.svg || fail "the picture lacks the name"
printf '%s\n' '<script> x&y' 'x&y back\slash' 'back\slash <script>' '<script> </svg>' >names.txt
succeeds decycle names.txt --keep-names 'x&y,<script>' --picture names.svg --json
holds '.vertices == ["back\\slash"]'
grep -qF '&lt;script&gt;' names.svg || fail "the picture lacks the name"
! grep -qE '<a>|<script>' parts.svg names.svg || fail "a name became markup"

# Control characters are shown, in summaries and in messages; other letters stay as they are.
control=$'é\e[2J\nGap\xc2\x9b'
shown='é\x1b[2J\x0aGap\xc2\x9b'
cp traffic.csv "$control.csv"
for job in 'partition --parts 2' 'sweep --parts 2' 'place --machine mesh:4 --pattern'; do
    read -ra words <<<"$job"
    succeeds "${words[@]}" "$control.csv" -o "$control.json"
    grep -qF "$shown.csv" out || fail "$job does not show the name"
    omits $'\e'
done
fails 2 "$shown.absent" decycle "$control.absent"

succeeds place --machine nodes --nodes n1,n2 --slots 2 --pattern traffic.csv -o "$name.json"
launch=$(grep -m 1 -o 'toroid export .*' out)
PATH=$(dirname "$TOROID"):$PATH bash -c "$launch" >out 2>err || fail "cannot run: $launch"
[[ -s hostfile && ! -e ran ]] || fail "the shell took the name for a command"
