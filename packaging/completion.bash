# Bash completion for jvmdiff. Every word that it offers comes from the program's own --help.

# _jvmdiff_list HEADING prints the first words of a list in `jvmdiff --help`.
_jvmdiff_list() { "${words[0]}" --help 2>/dev/null | sed -nE "/$1:\$/,/^\$/s/^  ([^ ]+).*/\1/p"; }

_jvmdiff_offer() {
  mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$*" -- "$cur")
  __ltrim_colon_completions "$cur"
}

# Offers the values of the option `prev`, and fails if that takes none.
_jvmdiff_value() {
  [[ $prev =~ ^--?[a-z-]+$ && $1 =~ $'\n'\ +(-[a-z],\ )?$prev(,\ --[a-z-]+)?[=\ ]([A-Z]+)[^\ ]*\ +([^$'\n']*) ]] || return
  local kind=${BASH_REMATCH[3]} text=${BASH_REMATCH[4]% (*}
  case $kind in
  DIR) _filedir -d ;;
  FILE | CMD | COMMAND) _filedir ;;
  JVM) if [[ $cur == [.~/]* || $cur == */* ]]; then _filedir; else _jvmdiff_offer "$(_jvmdiff_list presets)"; fi ;;
  NAME) text=${text//,/} && _jvmdiff_offer "${text/ or / }" ;;
  esac
  return 0
}

_jvmdiff() {
  local cur prev words cword split help
  _init_completion -s -n : || return
  __expand_tilde_by_ref 'words[0]'
  if ((cword == 1)); then
    _jvmdiff_offer "$(_jvmdiff_list Commands)" --help --version
    return
  fi
  help=$("${words[0]}" "${words[1]}" --help 2>/dev/null) || return
  if _jvmdiff_value "$help" || [ "$split" = true ]; then
    return
  elif [[ $cur == -* ]]; then
    _jvmdiff_offer "$(sed -nE 's/^ {2,6}(-., )?(--[a-z-]+).*/\2/p' <<<"$help")"
  elif [[ ${words[1]} == triage ]] && ((cword == 3)); then
    _jvmdiff_offer "$(sed -nE 's/^  jvmdiff triage [^ ]+ ([a-z]+).*/\1/p' <<<"$help" | sort -u)"
  else
    _filedir
  fi
} && complete -F _jvmdiff jvmdiff
