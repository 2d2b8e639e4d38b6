#compdef clobber
# Zsh completion for clobber, which works out the suggestions itself.
_clobber() {
  local -a lines suggestions
  lines=(${(f)"$(print -rl -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" |
    ${~words[1]} completion zsh --suggest 2>/dev/null)"})
  compset -P 1 '--*='
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    *)
      suggestions=(${${${lines[2,-1]}//:/\\:}/$'\t'/:})
      _describe clobber suggestions
      ;;
  esac
}

# The first holds when this file is loaded from fpath, the second when it is sourced.
if [[ $funcstack[1] == _clobber ]]; then
  _clobber "$@"
else
  compdef _clobber clobber
fi
