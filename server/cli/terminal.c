#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

void terminal_open(struct terminal *terminal)
{
    *terminal = (struct terminal){.descriptor = open("/dev/tty", O_RDWR | O_CLOEXEC)};
    terminal->wanted = getpgrp() == getpid() && tcgetpgrp(terminal->descriptor) == getpid() &&
                       isatty(STDOUT_FILENO) &&
                       tcgetattr(terminal->descriptor, &terminal->modes) == 0;
}

/* A process outside the foreground group would be stopped for trying. */
static void set_foreground(const struct terminal *terminal, pid_t group)
{
    void (*usual)(int) = signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(terminal->descriptor, group);
    signal(SIGTTOU, usual);
}

static bool is_in_foreground(const struct terminal *terminal)
{
    return tcgetpgrp(terminal->descriptor) == getpgrp();
}

void terminal_offer(struct terminal *terminal, pid_t group)
{
    if (!terminal->wanted)
        return;
    terminal->borrower = group;
    set_foreground(terminal, group);
}

/* False if the terminal has moved on meanwhile, as it does when the calling script ends. */
static bool take_back(struct terminal *terminal)
{
    bool lent = terminal->borrower != 0 && tcgetpgrp(terminal->descriptor) == terminal->borrower;
    terminal->borrower = 0;
    if (lent)
        set_foreground(terminal, getpgrp());
    return lent;
}

/* `target` is this process, or 0 for its whole job. Returns once it has been resumed. */
static void stop(pid_t target, int signal_number)
{
    struct sigaction usual;
    sigaction(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, &usual);
    kill(target, signal_number);
    sigaction(signal_number, &usual, NULL);
}

void terminal_share_stop(pid_t group)
{
    kill(-group, SIGTSTP);
    stop(getpid(), SIGTSTP);
    kill(-group, SIGCONT);
}

bool terminal_follow_stop(struct terminal *terminal, pid_t group, int signal_number)
{
    bool needs_terminal = signal_number != SIGTSTP;
    terminal->wanted |= needs_terminal;
    take_back(terminal);
    if (!needs_terminal || !is_in_foreground(terminal))
        stop(0, signal_number);
    if (!is_in_foreground(terminal))
        return !needs_terminal;
    tcgetattr(terminal->descriptor, &terminal->modes);
    terminal_offer(terminal, group);
    return true;
}

void terminal_close(struct terminal *terminal)
{
    if (take_back(terminal))
        tcsetattr(terminal->descriptor, TCSADRAIN, &terminal->modes);
    if (terminal->descriptor >= 0)
        close(terminal->descriptor);
}
