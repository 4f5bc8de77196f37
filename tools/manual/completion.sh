# shellcheck shell=bash
# Bash completion for loopreport. Commands, options and their values come from
# the program itself; anything else completes as a file.

_loopreport() {
  local program=${1/#\~/$HOME} word=$2 before=$3 command=report commands choices='' each
  COMPREPLY=()
  for each in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
    [[ $each != -- ]] || return 0
  done
  commands=$("$program" --help | sed -n '/^$/q; s/^.\{6\} loopreport \[\?\([a-z]*\).*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
    command=${COMP_WORDS[1]}
  fi
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=''

  if [[ $before =~ ^--(format|view|sort)$ ]]; then
    choices=$("$program" report "$before=?" 2>&1 | sed -n 's/.* takes one of \(.*\), not .*/\1/p' | tr -d ,)
    [[ $command =~ ^(report|static)$ ]] || choices=${choices%% folded*}
    [[ $command != sweep ]] || choices=${choices/ markdown/}
    [[ $command != calibrate ]] || choices=${choices%% csv*}
  elif [[ $before == --spell-out ]]; then
    choices='compile link include'
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help | sed -n 's/^  \(-. \[ \)\?\(--[a-z-]*\).*/\2/p')
  elif ((COMP_CWORD == 1)); then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _loopreport loopreport
