/* Starting processes, and finding them in /proc. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* As fork, but the new process starts with no handler of the event loop's. */
pid_t child_fork(void);

/* Every process below `ancestor`, parents first. The list ends in 0, and the caller frees it. */
pid_t *processes_below(pid_t ancestor);

/* A number from /proc/PID/status, such as "Tgid" in base 10 or "SigCgt" in base 16; 0 if it cannot
 * be read. `pid` may be a thread's. */
uint64_t process_status_number(pid_t pid, const char *name, int base);
