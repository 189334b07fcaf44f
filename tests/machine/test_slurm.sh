#!/usr/bin/env bash
# Slurm's ways to describe a network, and the part of a torus that a job gets.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"
unset SLURM_JOB_NODELIST

# apart COST HOST,HOST FILE ARGUMENT...: a message each way between the two hosts costs twice COST.
apart() {
    succeeds place --machine "${@:3}" --nodes "$2" --pattern stencil:2:0 --json
    holds ".cost == 2 * $1"
}

# is_the_tree FILE: it gives the machine of tree.conf.
is_the_tree() {
    succeeds place --machine "$1" --pattern stencil:5 --json
    holds ".machine.hash == \"$hash\" and .machine.hosts == [\"a1\", \"a2\", \"a3\", \"b1\", \"b2\"]"
}

refuses() {
    printf '%b' "$2" >faulty
    fails 2 "$1" place --machine faulty --pattern stencil:1 "${@:3}"
}

printf '%s\n' 'SwitchName=a Nodes=a[1-3]' 'SwitchName=b Nodes=b[1-2]' >leaves
{ cat leaves && echo 'SwitchName=core Switches=a,b'; } >tree.conf
succeeds place --machine tree.conf --pattern stencil:5 --json
hash=$(jq -r .machine.hash out)

for below in 'Nodes=b[1-2],a[1-3] Switches=a,b' 'Switches=a,b' 'Nodes=b[1-2],a[1-3]'; do
    { echo "SwitchName=core Level=1 LinkSpeed=1 $below" && sed 's/ / Level=0 LinkSpeed=1 /' leaves; } >shown
    is_the_tree shown
done
{ cat leaves && printf '%s\n' SwitchName=c 'SwitchName=d Nodes=(null)' 'SwitchName=core Switches=a,b,c,d'; } >spare.conf
is_the_tree spare.conf
{ cat leaves && echo 'SwitchName=core Switches=a,b Nodes=login'; } >direct.conf
apart 4 a1,login direct.conf
apart 2 a1,a3 direct.conf
cat >blocks <<'END'
BlockName=a BlockIndex=0 Nodes=a[1-3] BlockSize=2
BlockName=b BlockIndex=1 Nodes=b[1-2] BlockSize=2
AggregatedBlock=a,b BlockIndex=2 Nodes=a[1-3],b[1-2] BlockSize=4
END
is_the_tree blocks

mkdir -p etc/more
cp leaves etc/more/leaves.conf
echo 'include more/leaves.conf' >etc/more/all.conf
echo '# none yet' >etc/new.conf
printf '%s\n' 'Include more/all.conf' 'Include new.conf' 'SwitchName=core Switches=a,b' >etc/topology.conf
is_the_tree etc/topology.conf
refuses 'line 1: there is no file ./lost to include' 'Include lost\n'
refuses 'runs on into the next key' 'SwitchName=a\xc2\xa0Nodes=b\n'
refuses 'includes itself' 'Include faulty\n'
refuses 'line 2: the switch a is already in ./leaves: line 1' 'Include leaves\nSwitchName=a\n'

printf '%s\n' 'RingName=r Nodes=r[1-5],r7,r6 RingSize=7' 'RingName=s Nodes=s[1-2]' >rings.conf
apart 1 r1,r6 rings.conf
apart 3 r1,r5 rings.conf
apart 9 r1,s1 rings.conf --network-cost 9
apart 1 r1,r2 rings.conf --network-cost 9
succeeds place --machine rings.conf --nodes 'r[1-5],r7,r6' --pattern stencil:7 --objective congestion --json
holds '.machine.kind == "torus" and .cost == 1'
refuses 'also in an earlier ring' 'RingName=r Nodes=a,b\nRingName=s Nodes=b\n'
refuses 'rings cannot go with' 'RingName=r Nodes=a,b\nSwitchName=s Nodes=b\n'
refuses 'give topology.yaml' 'TorusName=t Dims=2x1x1 Nodes=a,b\n'

# A part of a torus, and prices and traffic per axis.
succeeds place --machine torus:4x6 --allocation 0,23 --nodes x,y --pattern stencil:2:0 -o part.json
holds '.cost == 2 * 2 and .processors == 2 and .machine.hosts == ["x", "y"]' part.json
succeeds verify part.json
succeeds place --machine mesh:4x6 --allocation 0,23 --link-costs 10,1 --pattern stencil:2:0 --json
holds '.cost == 2 * (3 * 10 + 5)'
succeeds place --machine mesh:2x2 --link-costs 1,10 --pattern stencil:2x2:0,0:1,5 -o axes.json
holds '.cost == 4 * (5 * 1 + 1 * 10) and .default_costs.sum == 4 * (1 + 50) and .grid == [2, 2]' axes.json
succeeds verify axes.json
succeeds place --machine torus:3x1x4 --pattern stencil:3x1x4:1,1,1:100,7,1 --json
holds '.default_costs.sum == 24 * 100 + 24'
fails 2 'one per axis' place --machine torus:4x4 --pattern stencil:2x2:1,1:3
fails 2 'it lists node 16, but' place --machine torus:4x4 --allocation 3,16 --pattern stencil:2
fails 2 'node 3 twice' place --machine torus:4x4 --allocation 3,3 --pattern stencil:2
fails 2 '--allocation applies only to' place --machine tree:4 --allocation 1,2 --pattern stencil:2

# From a shape to a node list, and to a placement on those nodes.
succeeds shape mesh:3x4 --size 4 --nodes 'c[06-13],d[8-11]' --busy 'c[06-10],d8,d11,c13' -o shape.json
prints '^Hosts +c\['
holds '.cells == [5, 6, 9, 10]' shape.json
succeeds verify shape.json
succeeds export shape.json --as nodelist
[[ $(<out) == 'c[11-12],d[9,10]' ]] || fail "wrong node list"
succeeds place --machine shape.json --pattern stencil:4 -o placed.json
holds '.cost == 8 and .machine.hosts == ["c11", "c12", "d9", "d10"]' placed.json
succeeds verify placed.json
apart 2 c11,d10 shape.json
fails 2 '"c5" is not among --nodes' shape mesh:2x2 --size 1 --nodes 'c[1-4]' --busy c5
succeeds shape mesh:3 --size 1 --busy e1,e3 --nodes 'e[1-3]' --json
holds '.cells == [1]'
for text in 'e[1,3]' 'e1\ne3\n' '\xef\xbb\xbf# in use\r\n e1, e3 # all day\r\n\r\n' \
    'NODELIST\ne[1,3]\n' '0\n2\n' 'busy\n0\n2\n'; do
    printf '%b' "$text" >busy.txt
    succeeds shape mesh:3 --size 1 --busy busy.txt --nodes 'e[1-3]' --json
    holds '.cells == [1] and .problem.busy == 2'
done
succeeds shape mesh:3 --size 1 --busy - --busy-hosts e1 --nodes 'e[1-3]' --json <<<e2
holds '.cells == [2]'
printf 'e1 2\n' >busy.txt
fails 2 'no host names from --nodes' shape mesh:3 --size 1 --busy - <<<e1
fails 2 'busy.txt: line 1: the busy node "2" is not among --nodes' shape mesh:3 --size 1 --busy busy.txt --nodes 'e[1-3]'
for text in 'e1 2\ne2 1\ne3 2\n' 'host slots\ne1 2\n' 'node,cpus\ne1,2\ne2,1\n' ',cores\ne1,2\ne2,1\n' \
    'NODELIST NODES\ne[1-2] 2\n' 'e1 2 1\ne2 2 1\n'; do
    printf '%b' "$text" >busy.txt
    fails 2 '2 looks like a count, as in a host file' shape mesh:3 --size 1 --busy busy.txt
    fails 2 '2 looks like a count' decycle torus:3x3 --failed busy.txt
done
fails 2 'a flag for each node' shape mesh:3 --size 1 --busy - <<<$'busy\n1\n0\n1'
for text in 'e1 0-1\ne3 3\n' 'job node\nx 0\ny 0\nz 1\nw 3\n' 'x 0 1\ny 3 1\n' 'x,0-1\ny,3\n'; do
    printf '%b' "$text" >busy.txt
    succeeds shape mesh:4 --size 1 --busy busy.txt --json
    holds '.cells == [2]'
done
fails 2 'could be a title or a faulty row' shape mesh:4 --size 1 --busy - <<<$'x 0-1\ny 1 3'
fails 2 'line 1: "1.5GHz" is not a number' tile --speeds - <<<$'e1,1.5GHz\ne2,2\ne3,3'
succeeds tile --speeds - <<<$'host,speed,2nd\ne1,2,9\ne2,3,9'
prints 'of speed 2 to 3'
fails 2 'busy is given twice' shape mesh:3 --size 1 --busy 0 --busy 1
fails 2 'failed-links is given twice' decycle torus:3x3 --failed-links 0,1 --failed-links 1,2
fails 2 'busy-hosts is given twice' shape mesh:3 --size 1 --busy-hosts e1 --busy-hosts e2 --nodes 'e[1-3]'
succeeds shape mesh:3 --size 2 --size 1 --busy 0,2 --busy 0,2 --json
holds '.cells == [1]'
succeeds shape mesh:3 --size 1 --busy - --nodes '0-[0-2]' --json <<<'0-0,0-2'
holds '.cells == [1]'
succeeds shape mesh:3 --size 1 --busy '' --busy-hosts e1,e2 --nodes 'e[1-3]' --json
holds '.cells == [2]'
fails 2 'not both' shape mesh:3 --size 1 --busy e1 --busy-hosts e2 --nodes 'e[1-3]'
succeeds shape mesh:3 --size 3 --busy '' --nodes 'e[1-3]' -o idle.json
succeeds verify idle.json
fails 2 'names 3 hosts, but' shape mesh:2x2 --size 1 --nodes 'c[1-3]'
succeeds shape torus:8x8 --size 6 -o unnamed.json
fails 2 'make it with --nodes' export unnamed.json --as nodelist
succeeds place --machine unnamed.json --slots 2 --pattern stencil:12 --effort fast --json
holds '.processors == 12'
fails 2 'only a shape is a machine' place --machine placed.json --pattern stencil:4

printf 'tleaf\n2\n2 10\n3 1\n' >target
succeeds place --machine target --pattern stencil:6 --json
holds '.cost == 2 * (2 * 11 + 4)'

succeeds place --machine nodes --nodes 'n[1-16]' --slots 2 --pattern stencil:4x8 --effort fast --picture nodes.svg
[[ $(grep -oE '>n[0-9]+<' nodes.svg | sort -u | wc -l) == 16 ]] || fail "the picture merges nodes"

cat >topology.yaml <<'END'
# The default is not the first.
---
- topology: wide
  flat: true
- topology: fabric
  cluster_default: true
  enable_one_node_select: true
  tree:
    switches:
      - {switch: core, children: "a,b,c"}
      - switch: a
        nodes: a[1-3]   # the old rack
      - switch: b
        nodes:
          - b1
          - b2
      - switch: c
- topology: racks
  cluster_default: true
  block:
    block_sizes: [2, 4]
    blocks:
      - block: one
        nodes: a1,b1
      - block: two
        nodes: a2
- topology: loop
  ring:
    rings:
      - ring: r
        nodes: r[1-6]
- topology: cube
  torus3d:
    toruses:
      - name: whole
        dims: {x: 5, y: 3, z: 2}
        nodes: t[0-29]
      - name: parts
        dims: {x: 8, y: 8, z: 8}
        regions:
          - {anchor: {x: 0, y: 0, z: 0}, dims: {x: 1, y: 2, z: 1}, nodes: "u[0-1]"}
          - {anchor: {x: 3, y: 1, z: 6}, dims: {x: 2, y: 1, z: 1}, nodes: "v[0-1]"}
END
if ! "$TOROID" place --machine topology.yaml --pattern stencil:2 >out 2>err; then
    grep -q 'has no libyaml' err && exit 0
fi
is_the_tree topology.yaml
apart 2 a1,b1 topology.yaml --measure racks
apart 4 a1,a2 topology.yaml --measure racks
apart 2 any,other topology.yaml --measure wide
apart 2 r1,r5 topology.yaml --measure loop
apart 2 t0,t2 topology.yaml --measure cube
apart 3 t0,t29 topology.yaml --measure cube
apart 6 u1,v1 topology.yaml --measure cube
fails 2 'a flat topology needs --nodes' place --machine topology.yaml --measure wide --pattern stencil:2
fails 2 'none of its topologies' place --machine topology.yaml --measure other --pattern stencil:2
refuses 'line 5: the key "node" is none of' '- topology: t\n\n  tree:\n    switches:\n    - {switch: s, node: a}\n'
refuses 'line 2: it is not valid YAML' '- topology: t\n tree: {}\n'
refuses 'one of tree, block' '- topology: t\n  flat: false\n'
refuses 'do not fit the dims' '- topology: t\n  torus3d: {toruses: [{name: t, dims: {x: 1, y: 1, z: 1}, nodes: "a,b"}]}\n'
