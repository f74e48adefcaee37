# Completion of raceway for fish. The program itself knows its commands, options and scenarios.

function __raceway_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answer (command $words[1] --complete $words[2..] "$current" 2>/dev/null)
    set -l option (string match -r -- '^--[^=]+=' "$current")
    set -l value (string replace -r -- '^--[^=]+=' '' "$current")
    set -l candidates $answer[2..]
    switch "$answer[1]"
        case files
            set -a candidates (__fish_complete_path "$value")
        case folders
            set -a candidates (__fish_complete_directories "$value")
        case 'command *'
            set -l first (math (string split ' ' $answer[1])[2] + 2)
            complete -C (string join ' ' -- (string escape -- $words[$first..]) "$current")
            return
    end
    string join \n -- "$option"$candidates
end

complete -c raceway -f -a '(__raceway_complete)'
