<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 1,024 hosts on one switch. SimGrid insists on the DOCTYPE, but fetches nothing. -->
<platform version="4.1">
  <cluster id="cluster" prefix="h" suffix="" radical="0-1023" speed="1Gf" bw="10Gbps" lat="1us"
           sharing_policy="SPLITDUPLEX"/>
</platform>
