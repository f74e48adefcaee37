# shellcheck shell=bash
# Completion of raceway for bash. The program itself knows its commands, options and scenarios.

_raceway() {
    local current=${COMP_WORDS[COMP_CWORD]} typed=() word kind action candidate at
    # Bash splits --option=value into three words; without the sign they mean the same.
    [ "$current" != = ] || current=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [ "$word" = = ] || typed+=("$word")
    done

    COMPREPLY=()
    {
        read -r kind _
        while IFS=$'\t' read -r candidate _; do
            [[ $candidate != "$current"* ]] || COMPREPLY+=("$candidate")
        done
    } < <("${1/#\~/$HOME}" --complete "${typed[@]}" "$current" 2>/dev/null)

    case $kind in
    files | folders)
        compopt -o filenames
        [ "$kind" = files ] && action=-f || action=-d
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "$action" -- "$2")
        ;;
    command)
        for ((at = 1; at < COMP_CWORD; at++)); do
            [ "${COMP_WORDS[at]}" != -- ] || break
        done
        # From the package bash-completion, which also loads this file.
        _command_offset $((at + 1))
        ;;
    esac
}

complete -F _raceway raceway
