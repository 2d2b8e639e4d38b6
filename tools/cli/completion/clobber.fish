# Fish completion for clobber, which works out the suggestions itself.
function __clobber_suggest
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l lines (printf '%s\n' $words[2..] "$current" | $program completion fish --suggest 2>/dev/null)
    set -l option (string match -r -- '^--[^=]*=' "$current")
    set -l value (string replace -r -- '^--[^=]*=' '' "$current")
    switch "$lines[1]"
        case files
            printf '%s\n' "$option"(__fish_complete_path "$value")
        case folders
            printf '%s\n' "$option"(__fish_complete_directories "$value")
        case words
            printf '%s\n' "$option"$lines[2..]
    end
end
complete -c clobber -f -a '(__clobber_suggest)'
