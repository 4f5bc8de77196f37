# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the top of the checkout.

script=$(readlink -f "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

say() { echo "${script##*/}: $*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the script's opening comment and exits. Takes the argument that was not
# understood, which may be a request for help.
usage() {
  local text
  text=$(sed -n '1d; /^#/!q; s/^# \?//p' "$script")
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    echo "$text"
    exit 0
  fi
  echo "$text" >&2
  exit 2
}

# Configures build/, with the tests ON or OFF.
configure() {
  local preset=default
  [[ ${CI:-} != true ]] || preset=ci
  local cross=OFF
  if have aarch64-linux-gnu-g++ && [[ $(uname -m) != aarch64 ]]; then cross=ON; fi
  cmake --preset "$preset" --log-level=WARNING -DLOOPREPORT_BUILD_TESTS="$1" \
    -DLOOPREPORT_CROSS_AARCH64="$cross" >&2
}

configure_llvm_22() {
  cmake --preset llvm-22 --log-level=WARNING -DLOOPREPORT_CROSS_AARCH64=ON >&2
}
