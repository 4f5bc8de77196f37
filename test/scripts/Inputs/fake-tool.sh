#!/bin/sh
# Stands in for the tool it is named after. Packages in $MISSING are not
# installed, and installing them would remove $CONFLICT.
case "${0##*/} $*" in
dpkg-query*)
  for package in $MISSING; do
    case "$*" in *" $package") exit 1 ;; esac
  done
  printf '<installed>'
  ;;
"apt-get --simulate"*) [ -z "$CONFLICT" ] || echo "Remv $CONFLICT [1.0]" ;;
apt-get* | invoke-rc.d* | update-rc.d*) echo "ran: ${0##*/} $*" ;;
micromamba*) echo "ran: micromamba $*" ;;
sudo*) exec "$@" ;;
esac
