/* The system calls in which a thread only waits, and their timeouts. The kernel times a wait as
 * usual. After a jump its timer is late, so the tracer interrupts the call at the deadline and
 * gives it the result of a timeout. */
#pragma once

#include "cli/supervisor/fast_forward/tracee.h"

int waits_add_rules(scmp_filter_ctx rules);

/* The thread is about to make the call. False if it has nothing to do with waits. */
bool waits_enter(struct traced_thread *thread, const struct system_call *call);

/* The thread has stopped for the tracer's interrupt, or for a signal that is not 0. */
void waits_interrupted(struct traced_thread *thread, int signal_number);

/* Whether a blocked thread only waits, with no deadline or with one that is known. Sets its
 * `watched`. */
bool waits_observe(struct traced_thread *thread, const struct system_call *call);

/* The time until which the clock may jump for this thread, or DEADLINE_NEVER. */
int64_t waits_jump_limit_us(const struct traced_thread *thread);

/* When the tracer must end the thread's wait, or DEADLINE_NEVER if the kernel will. */
int64_t waits_late_deadline_us(const struct traced_thread *thread);

/* Ends a wait whose deadline has come. While the thread runs, nothing changes. */
void waits_expire(struct traced_thread *thread);

/* The bytes that the kernel uses of each descriptor set in a call of select. */
size_t waits_select_size(const struct traced_thread *thread, const struct system_call *call);
