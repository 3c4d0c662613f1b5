#compdef tickhall-server tickhall-client tickhall-bots
# Zsh completion for Tickhall's programs. It reads their --help, so it also serves a game's own server:
#   compdef _tickhall my-game-server

# _tickhall_listed HEADINGS HELP sets `reply` to NAME:MEANING for each entry under those headings.
_tickhall_listed() {
  reply=(${(f)"$(sed -En "/^($1).*:\$/,/^\$/s/^  ([^ ]+)( [^ ]+)?  +/\\1:/p" <<<$2)"})
}

local -a command=(${(Q)words[1]/#\~/$HOME}) reply
local top help word previous=$words[CURRENT-1]
top=$($command --help 2>/dev/null) || return
help=$top
for word in $words[2,CURRENT-1]; do
  _tickhall_listed 'Commands|Subcommands' $help
  [[ -n ${(M)reply:#$word:*} ]] || break
  command+=($word)
  help=$($command --help 2>/dev/null)
done

local -a entry=(${=${(M)${(f)help}:#  $previous [A-Z]*}})
if [[ $previous == --game ]]; then
  _tickhall_listed Games $top
  _describe game reply
elif [[ $previous == --* && -n $entry ]]; then
  case $entry[2] in
    DIR) _files -/ ;;
    FILE*) _files ;;
    *) _message $entry[2] ;;
  esac
elif [[ $PREFIX == -* ]]; then
  reply=(${(f)"$(sed -En 's/^  (-[a-z],)?(--[a-z-]+)(.*  +(.*)|.*)/\2:\4/p' <<<$help)"})
  _describe flag reply
else
  _tickhall_listed 'Commands|Subcommands|Actions' $help
  (( CURRENT == $#command + 1 )) && _describe command reply || _files
fi
