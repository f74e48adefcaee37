#include "cli/supervisor/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static volatile sig_atomic_t sharing_group, sharing_reaper;

void terminal_open(struct terminal *terminal)
{
    *terminal = (struct terminal){.descriptor = open("/dev/tty", O_RDWR | O_CLOEXEC),
                                  .usual_on_stop = SIG_ERR};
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

static void offer(struct terminal *terminal, pid_t group)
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

/* Not left to the event loop, which might get to it only after the job has been resumed. The
 * reaper sleeps through it, or it would report a stop that is over by the time Raceway reads it. */
static void on_stop(int signal_number)
{
    int error = errno;
    kill(sharing_reaper, SIGSTOP);
    kill(-sharing_group, signal_number);
    stop(getpid(), signal_number);
    kill(-sharing_group, SIGCONT);
    kill(sharing_reaper, SIGCONT);
    errno = error;
}

void terminal_share(struct terminal *terminal, pid_t group, pid_t reaper)
{
    struct sigaction usual;
    sharing_group = group;
    sharing_reaper = reaper;
    sigaction(SIGTSTP,
              &(struct sigaction){.sa_handler = on_stop, .sa_flags = SA_NODEFER | SA_RESTART},
              &usual);
    terminal->usual_on_stop = usual.sa_handler;
    offer(terminal, group);
}

bool terminal_follow_stop(struct terminal *terminal, pid_t group, int signal_number)
{
    bool needs_terminal = signal_number != SIGTSTP;
    /* One touch of the terminal stops several processes, and each may be reported. */
    if (needs_terminal && tcgetpgrp(terminal->descriptor) == group)
        return true;
    terminal->wanted |= needs_terminal;
    take_back(terminal);
    if (!needs_terminal || !is_in_foreground(terminal))
        stop(0, signal_number);
    if (!is_in_foreground(terminal))
        return !needs_terminal;
    tcgetattr(terminal->descriptor, &terminal->modes);
    offer(terminal, group);
    return true;
}

void terminal_close(struct terminal *terminal)
{
    if (terminal->usual_on_stop != SIG_ERR)
        signal(SIGTSTP, terminal->usual_on_stop);
    if (take_back(terminal))
        tcsetattr(terminal->descriptor, TCSADRAIN, &terminal->modes);
    if (terminal->descriptor >= 0)
        close(terminal->descriptor);
}
