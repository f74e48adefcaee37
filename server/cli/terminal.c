#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void look(struct terminal *terminal)
{
    terminal->in_foreground = tcgetpgrp(terminal->descriptor) == terminal->own_group &&
                              tcgetattr(terminal->descriptor, &terminal->modes) == 0;
}

void terminal_open(struct terminal *terminal)
{
    *terminal = (struct terminal){.descriptor = open("/dev/tty", O_RDWR | O_CLOEXEC),
                                  .own_group = getpgrp()};
    look(terminal);
}

/* A process outside the foreground group would be stopped for trying. */
static void set_foreground(const struct terminal *terminal, pid_t group)
{
    void (*usual)(int) = signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(terminal->descriptor, group);
    signal(SIGTTOU, usual);
}

void terminal_give(struct terminal *terminal, pid_t group)
{
    terminal->given = terminal->in_foreground;
    if (terminal->given)
        set_foreground(terminal, group);
}

void terminal_follow_stop(struct terminal *terminal, pid_t group, int signal_number)
{
    /* Whoever sent SIGSTOP, a debugger perhaps, will also resume the group. */
    if (terminal->descriptor < 0 || signal_number == SIGSTOP)
        return;
    if (terminal->given)
        set_foreground(terminal, terminal->own_group);
    look(terminal);
    /* If Raceway was brought to the foreground meanwhile, the group only lacks the terminal. */
    if (signal_number == SIGTSTP || !terminal->in_foreground)
        kill(0, signal_number);
    look(terminal);
    terminal_give(terminal, group);
    kill(-group, SIGCONT);
}

void terminal_close(struct terminal *terminal)
{
    if (terminal->given) {
        set_foreground(terminal, terminal->own_group);
        tcsetattr(terminal->descriptor, TCSADRAIN, &terminal->modes);
    }
    if (terminal->descriptor >= 0)
        close(terminal->descriptor);
}
