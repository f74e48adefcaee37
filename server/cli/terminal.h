/* Lending the controlling terminal to a command's process group, as a shell does. With no terminal,
 * or from the background, nothing is lent. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <termios.h>

struct terminal {
    int descriptor; /* -1 if there is no terminal */
    pid_t own_group;
    bool in_foreground, given;
    struct termios modes;
};

void terminal_open(struct terminal *terminal);

/* Both parent and child call this after the fork, so that neither has to wait for the other. */
void terminal_give(struct terminal *terminal, pid_t group);

/* The group was stopped, as by Ctrl-Z: stops Raceway too, and resumes the group along with it. */
void terminal_follow_stop(struct terminal *terminal, pid_t group, int signal_number);

/* Takes the terminal back, in the modes it had. */
void terminal_close(struct terminal *terminal);
