#!/bin/sh
# usage: figure.sh NAME VALUE
# Prints "rate: VALUE", 1% less, as it is and 1% more in turn. Logs each launch.
echo "$1" >>launches
awk -v name="$1" -v value="$2" \
  '$0 == name { n++ } END { print "rate:", value * (0.99 + n % 3 / 100) }' launches
