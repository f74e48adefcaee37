/* Timers that arrive as a signal or on a descriptor: alarm, setitimer, timer_create and timerfd.
 * The kernel's would be late after a jump, so the tracer keeps them itself. A timerfd is a pipe, to
 * which the tracer writes the count of expirations. */
#pragma once

#include "cli/supervisor/fast_forward/tracee.h"

int timers_add_rules(scmp_filter_ctx rules);

/* The thread is about to make the call, which this may change. False if it is not about timers. */
bool timers_enter(struct traced_thread *thread, struct system_call *call);

/* The earliest, or DEADLINE_NEVER. */
int64_t timers_deadline_us(const struct tracer *tracer);

/* Fires the timer with that deadline. */
void timers_fire_earliest(struct tracer *tracer);

/* Whether a pipe is a timerfd. */
bool timers_own_pipe(const struct tracer *tracer, ino_t inode);

/* Forgets the timers of a process that has ended, or that has executed another program. */
void timers_forget(const struct traced_process *process, bool ended);

void timers_free(struct tracer *tracer);
