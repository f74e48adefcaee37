/* Follows every thread of the command with ptrace. A seccomp filter stops a thread only at the
 * calls that involve time. */
#pragma once

#include "cli/supervisor/fast_forward/tracee.h"

/* Traces a process below Raceway, and all that it starts. False, with errno set, if it cannot. */
bool tracer_attach(struct tracer *tracer, pid_t pid);

/* For that process, just before it executes its program. */
bool tracer_load_filter(void);

/* Deals with what waitpid has reported, and lets the thread go on. */
void tracer_handle(struct tracer *tracer, pid_t pid, int status);

/* The same for all that there is to report. */
void tracer_handle_pending(struct tracer *tracer);

struct traced_thread *tracer_find(const struct tracer *tracer, pid_t pid);

/* Moves every process's clock on. */
void tracer_skip(struct tracer *tracer, int64_t skipped_us);

/* Wakes, in their order, the threads and timers that are due and that the kernel would wake late.
 * Returns the next such deadline, or DEADLINE_NEVER. */
int64_t tracer_wake_due(struct tracer *tracer);

/* The time until which the clock may jump, or DEADLINE_NEVER. */
int64_t tracer_jump_limit_us(const struct tracer *tracer);

/* The CPU time of all processes. It also sets each one's `cpu_ns`. */
uint64_t tracer_read_cpu(struct tracer *tracer);

void tracer_free(struct tracer *tracer);
