/* Starting processes, and finding them in /proc. */
#pragma once

#include <sys/types.h>

/* As fork, but the new process starts with no handler of the event loop's. */
pid_t child_fork(void);

/* Every process below `ancestor`, parents first. The list ends in 0, and the caller frees it. */
pid_t *processes_below(pid_t ancestor);
