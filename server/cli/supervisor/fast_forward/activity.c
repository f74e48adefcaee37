#include "cli/supervisor/fast_forward/activity.h"

#include "base/alloc.h"
#include "cli/supervisor/fast_forward/tracer.h"

/* Asking the kernel about every connection costs more than the rest of a jump. So short jumps go
 * without it, and data that TCP holds back anyway may arrive this much later. */
enum { TRANSIT_SLACK_US = 100000 };

static enum activity blame(const struct traced_thread *thread, const char *verb, const char *object,
                           char **reason)
{
    char *name = tracee_name(thread);
    *reason = xasprintf("%s %s %s", name, verb, object);
    free(name);
    return ACTIVITY_OUTSIDE;
}

static enum activity observe_thread(struct traced_thread *thread, char **reason)
{
    enum thread_state state = tracee_peek_call(thread, &thread->blocked_in);
    thread->watched = WATCHES_NOTHING;
    if (state == THREAD_DEAD) {
        thread->wait.type = NULL;
        return ACTIVITY_IDLE;
    }
    if (state == THREAD_RUNNING)
        return ACTIVITY_WORKING;
    if (thread->stopped)
        return blame(thread, "was", "stopped", reason);
    if (state == THREAD_HIDDEN || thread->process->vdso == 0)
        return blame(thread, "is", "a 32-bit program or forbids inspection", reason);
    if (waits_observe(thread, &thread->blocked_in))
        return ACTIVITY_IDLE;
    if (tracee_is_busy_in_kernel(thread))
        return ACTIVITY_WORKING;
    char *call = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, (int)thread->blocked_in.number);
    blame(thread, "waited in the system call", call != NULL ? call : "of a newer kernel", reason);
    free(call);
    return ACTIVITY_OUTSIDE;
}

enum activity activity_observe(struct tracer *tracer, struct descriptors *descriptors,
                               char **reason)
{
    /* Idle threads go to the end of the list, so that a busy one is found first the next time. */
    for (size_t left = tracer->threads.count; left > 0; left--) {
        struct traced_thread *thread = LIST_ITEM(tracer->threads.first, struct traced_thread);
        enum activity activity = observe_thread(thread, reason);
        if (activity != ACTIVITY_IDLE)
            return activity;
        list_remove(&tracer->threads, &thread->link);
        list_append(&tracer->threads, &thread->link);
    }
    descriptors->checks_transit =
        tracer_jump_limit_us(tracer) - tracer->inspected_us > TRANSIT_SLACK_US;
    descriptors->may_hold_back = false;
    LIST_EACH (struct traced_thread, thread, &tracer->threads) {
        bool has_run = thread->process->cpu_ns != thread->process->inspected_cpu_ns;
        enum activity activity = has_run ? descriptors_inspect(descriptors, thread) : ACTIVITY_IDLE;
        if (activity == ACTIVITY_OUTSIDE)
            return blame(thread, "waited for", descriptors->awaited, reason);
        /* Asked last, since what made a connection quiet just now has also woken the thread. Asked
         * of all, since a thread that has not run may have been woken by one that has. */
        if (activity == ACTIVITY_WORKING || tracee_is_busy_in_kernel(thread))
            return ACTIVITY_WORKING;
    }
    if (!descriptors->checks_transit)
        return ACTIVITY_IDLE;
    tracer->inspected_us = tracer_now_us(tracer);
    if (!descriptors->may_hold_back)
        LIST_EACH (struct traced_process, process, &tracer->processes)
            process->inspected_cpu_ns = process->cpu_ns;
    return ACTIVITY_IDLE;
}
