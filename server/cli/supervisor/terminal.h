/* Lending the controlling terminal to a command's process group. Where Raceway is a shell's whole
 * foreground job, it does so from the start. In a script or a pipeline, others need the terminal
 * and its Ctrl-C too, so it waits until the command has been stopped for touching it. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>
#include <termios.h>

struct terminal {
    int descriptor; /* -1 if there is no terminal */
    pid_t borrower; /* the group that has been given it, or 0 */
    bool wanted;
    struct termios modes;
    void (*usual_on_stop)(int); /* SIG_ERR until it is shared */
};

void terminal_open(struct terminal *terminal);

/* Lends it, if that is to happen from the start. From now on, a Ctrl-Z that reaches Raceway instead
 * stops the group and its reaper along with it. */
void terminal_share(struct terminal *terminal, pid_t group, pid_t reaper);

/* The group was stopped by Ctrl-Z or for touching the terminal. Unless lending it is enough, stops
 * Raceway's own job too. Returns whether the group can now go on. */
bool terminal_follow_stop(struct terminal *terminal, pid_t group, int signal_number);

/* Takes the terminal back, in the modes it had. */
void terminal_close(struct terminal *terminal);
