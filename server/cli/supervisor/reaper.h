/* The reaper is the process between Raceway and a command. It adopts the command's orphans, so that
 * a daemon stays below it, and it kills them all when Raceway hangs up or dies. It exits when
 * nothing is left below it. */
#pragma once

#include "cli/supervisor/process_tree.h"

/* One message on the socket to Raceway. */
struct reaper_report {
    enum {
        REAPER_FORKED,       /* `value` is the command's process, which now waits for one byte */
        REAPER_NOT_EXECUTED, /* that process could not become the command */
        REAPER_STOPPED,      /* `value` is the signal */
        REAPER_INTERRUPTED,  /* the command's group got SIGINT */
        REAPER_EXITED,       /* `value` is the status as a shell would report it */
    } event;
    int value;
};

/* Makes a newly forked process the reaper of a tree. */
_Noreturn void reaper_run(const struct process_tree *tree, int socket);
