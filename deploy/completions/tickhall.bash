# Bash completion for Tickhall's programs. It reads their --help, so it also serves a game's own server:
#   complete -o default -F _tickhall my-game-server

# _tickhall_listed HEADINGS prints the first word of each entry under those headings of the help on stdin.
_tickhall_listed() {
  sed -En "/^($1).*:\$/,/^\$/s/^  ([^ ]+).*/\\1/p"
}

_tickhall() {
  local command=("${1/#\~/$HOME}") current=$2 previous=$3 top help word value choices
  COMPREPLY=()
  top=$("${command[@]}" --help 2>/dev/null) || return
  help=$top
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    _tickhall_listed 'Commands|Subcommands' <<<"$help" | grep -qxF -- "$word" || break
    command+=("$word")
    help=$("${command[@]}" --help 2>/dev/null)
  done

  value=$(awk -v flag="$previous" 'index($0, "  " flag " ") == 1 && $0 ~ /^  --[^ ]+ [A-Z]/ { print $2 }' <<<"$help")
  if [[ $previous == --game ]]; then
    choices=$(_tickhall_listed Games <<<"$top")
  elif [[ $value ]]; then
    # With no reply, bash offers file names.
    [[ $value == FILE* || $value == DIR ]] || compopt +o default 2>/dev/null
  elif [[ $current == -* ]]; then
    choices=$(sed -En 's/^  (-[a-z],)?(--[a-z-]+).*/\2/p' <<<"$help")
  elif ((COMP_CWORD == ${#command[@]})); then
    choices=$(_tickhall_listed 'Commands|Subcommands|Actions' <<<"$help")
  fi
  for word in $choices; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
}

complete -o default -F _tickhall tickhall-server tickhall-client tickhall-bots
