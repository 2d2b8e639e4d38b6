# Bash completion for clobber, which works out the suggestions itself.
_clobber() {
  local words=() word i kind
  # Bash splits words at = and :, so --target=pocl arrives in three parts.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((i > 1)) && [[ $word == [=:] || ${COMP_WORDS[i - 1]} == [=:] ]]; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
  done
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
  } < <(printf '%s\n' "${words[@]}" | "${1/#\~/$HOME}" completion bash --suggest 2>/dev/null)
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
}
complete -F _clobber clobber
