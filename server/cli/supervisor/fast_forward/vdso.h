/* How traced processes read the time. Every language calls the functions that the kernel maps into
 * each process, the vDSO. These are replaced by ones that add the skipped time. */
#pragma once

#include "cli/supervisor/fast_forward/tracee.h"

/* NULL, or why the functions cannot be replaced on this machine. Call it before the others. */
const char *vdso_obstacle(void);

/* Sets the process's `vdso`. The process is stopped, and has just executed a program or forked. */
void vdso_replace(struct traced_process *process);

/* Tells the process how much time has been skipped. */
void vdso_update(const struct traced_process *process);

/* The system calls that read the time are answered by the tracer. */
int vdso_add_rules(scmp_filter_ctx rules);

/* False if the call is none of them. */
bool vdso_enter(struct traced_thread *thread, struct system_call *call);

/* Whether this process runs under another Raceway's fast-forwarding. */
bool vdso_is_replaced(void);
