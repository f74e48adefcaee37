#include "cli/supervisor/fast_forward/waits.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/select.h>
#include <sys/socket.h>

#include "base/alloc.h"
#include "cli/supervisor/fast_forward/pacer.h"
#include "cli/supervisor/processes.h"

/* Calls that are newer than some of the headers that build this. All processors number them alike.
 */
enum { CALL_EPOLL_PWAIT2 = 441, CALL_FUTEX_WAITV = 449, CALL_FUTEX_WAIT = 455 };

/* The kernel's own results for an interrupted call, which it turns into EINTR or a restart. */
enum { ERESTARTSYS = 512, ERESTARTNOHAND = 514, ERESTART_RESTARTBLOCK = 516 };

enum { FUTEX_OPERATION_BITS = 0x7f };

enum timeout_kind {
    TIMEOUT_NONE,
    TIMEOUT_MILLISECONDS,
    TIMEOUT_TIMEVAL,
    TIMEOUT_TIMESPEC,
    TIMEOUT_SLEEP,          /* as clock_nanosleep's first two arguments say */
    TIMEOUT_AT_REAL_TIME,   /* this and the next two are points in time */
    TIMEOUT_AT_FUTEX_CLOCK, /* a flag of the operation chooses the clock */
    TIMEOUT_AT_NEXT_CLOCK,  /* the next argument is the clock */
    TIMEOUT_RECEIVING,      /* the socket's SO_RCVTIMEO */
    TIMEOUT_SENDING,        /* the socket's SO_SNDTIMEO */
};

/* Arguments count from 1. A processor that lacks a call has a negative number for it. */
static const struct wait_type {
    int number;
    enum watched_set watched;
    enum timeout_kind kind;
    int timeout;   /* the argument that holds it */
    int error;     /* at the timeout; with none, the call returns 0 */
    int remainder; /* the argument that receives the time left */
    int operation; /* of futex */
} wait_types[] = {
    {SCMP_SYS(futex), 0, TIMEOUT_TIMESPEC, 4, ETIMEDOUT, .operation = FUTEX_WAIT},
    {SCMP_SYS(futex), 0, TIMEOUT_AT_FUTEX_CLOCK, 4, ETIMEDOUT, .operation = FUTEX_WAIT_BITSET},
    {SCMP_SYS(futex), 0, TIMEOUT_AT_FUTEX_CLOCK, 4, ETIMEDOUT, .operation = FUTEX_WAIT_REQUEUE_PI},
    {SCMP_SYS(futex), 0, TIMEOUT_AT_FUTEX_CLOCK, 4, ETIMEDOUT, .operation = FUTEX_LOCK_PI2},
    {SCMP_SYS(futex), 0, TIMEOUT_AT_REAL_TIME, 4, ETIMEDOUT, .operation = FUTEX_LOCK_PI},
    {CALL_FUTEX_WAITV, 0, TIMEOUT_AT_NEXT_CLOCK, 4, ETIMEDOUT},
    {CALL_FUTEX_WAIT, 0, TIMEOUT_AT_NEXT_CLOCK, 5, ETIMEDOUT},
    {SCMP_SYS(nanosleep), 0, TIMEOUT_TIMESPEC, 1, .remainder = 2},
    {SCMP_SYS(clock_nanosleep), 0, TIMEOUT_SLEEP, 3, .remainder = 4},
    {SCMP_SYS(epoll_wait), WATCHES_EPOLL, TIMEOUT_MILLISECONDS, 4},
    {SCMP_SYS(epoll_pwait), WATCHES_EPOLL, TIMEOUT_MILLISECONDS, 4},
    {CALL_EPOLL_PWAIT2, WATCHES_EPOLL, TIMEOUT_TIMESPEC, 4},
    {SCMP_SYS(poll), WATCHES_POLL, TIMEOUT_MILLISECONDS, 3},
    {SCMP_SYS(ppoll), WATCHES_POLL, TIMEOUT_TIMESPEC, 3, .remainder = 3},
    {SCMP_SYS(select), WATCHES_SELECT, TIMEOUT_TIMEVAL, 5, .remainder = 5},
    {SCMP_SYS(pselect6), WATCHES_SELECT, TIMEOUT_TIMESPEC, 5, .remainder = 5},
    {SCMP_SYS(rt_sigtimedwait), 0, TIMEOUT_TIMESPEC, 3, EAGAIN},
    {SCMP_SYS(semtimedop), 0, TIMEOUT_TIMESPEC, 4, EAGAIN},
    {SCMP_SYS(mq_timedsend), 0, TIMEOUT_AT_REAL_TIME, 5, ETIMEDOUT},
    {SCMP_SYS(mq_timedreceive), 0, TIMEOUT_AT_REAL_TIME, 5, ETIMEDOUT},
    {SCMP_SYS(read), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(readv), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(recvfrom), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(recvmsg), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(accept), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(accept4), WATCHES_ONE, TIMEOUT_RECEIVING, 0, EAGAIN},
    {SCMP_SYS(write), WATCHES_ONE, TIMEOUT_SENDING, 0, EAGAIN},
    {SCMP_SYS(writev), WATCHES_ONE, TIMEOUT_SENDING, 0, EAGAIN},
    {SCMP_SYS(sendto), WATCHES_ONE, TIMEOUT_SENDING, 0, EAGAIN},
    {SCMP_SYS(sendmsg), WATCHES_ONE, TIMEOUT_SENDING, 0, EAGAIN},
    {SCMP_SYS(splice), WATCHES_SPLICE},
    {SCMP_SYS(wait4)},
    {SCMP_SYS(waitid)},
    {SCMP_SYS(pause)},
    {SCMP_SYS(rt_sigsuspend)},
    {SCMP_SYS(semop)},
};

static uint64_t argument(const struct system_call *call, int position)
{
    return position > 0 ? call->args[position - 1] : 0;
}

static const struct wait_type *type_of(const struct system_call *call)
{
    for (const struct wait_type *type = wait_types; type < wait_types + COUNT(wait_types); type++)
        if (type->number == call->number &&
            (type->number != SCMP_SYS(futex) ||
             type->operation == (int)(argument(call, 2) & FUTEX_OPERATION_BITS)))
            return type;
    return NULL;
}

int waits_add_rules(scmp_filter_ctx rules)
{
    int error = 0;
    for (const struct wait_type *type = wait_types; type < wait_types + COUNT(wait_types); type++)
        if (type->timeout > 0)
            error |= seccomp_rule_add(
                rules, TRACE_ACTION, type->number, type->number == SCMP_SYS(futex) ? 2 : 1,
                SCMP_CMP(type->timeout - 1, SCMP_CMP_NE, 0),
                SCMP_A1(SCMP_CMP_MASKED_EQ, FUTEX_OPERATION_BITS, type->operation));
    error |= seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(accept), 0);
    error |= seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(accept4), 0);
    for (int option = SO_RCVTIMEO; option <= SO_SNDTIMEO; option++)
        error |= seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(setsockopt), 2,
                                  SCMP_A1(SCMP_CMP_EQ, SOL_SOCKET), SCMP_A2(SCMP_CMP_EQ, option));
    return error;
}

/* After a signal that ran no handler, the kernel goes on with some waits under another number. */
static bool is_same_wait(const struct timed_wait *wait, const struct system_call *call)
{
    return wait->type != NULL &&
           (call->number == wait->call.number || call->number == SCMP_SYS(restart_syscall)) &&
           memcmp(call->args, wait->call.args, sizeof(call->args)) == 0;
}

static enum time_format format_of(const struct wait_type *type)
{
    return type->kind == TIMEOUT_TIMEVAL ? FORMAT_TIMEVAL : FORMAT_TIMESPEC;
}

/* Whether the timeout is a point in time. */
static bool is_absolute(const struct wait_type *type, const struct system_call *call)
{
    return type->kind == TIMEOUT_SLEEP ? (argument(call, 2) & TIMER_ABSTIME) != 0
                                       : type->kind > TIMEOUT_SLEEP;
}

static clockid_t clock_of(const struct wait_type *type, const struct system_call *call)
{
    switch (type->kind) {
    case TIMEOUT_SLEEP:
        return (clockid_t)argument(call, 1);
    case TIMEOUT_AT_REAL_TIME:
        return CLOCK_REALTIME;
    case TIMEOUT_AT_FUTEX_CLOCK:
        return argument(call, 2) & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    case TIMEOUT_AT_NEXT_CLOCK:
        return (clockid_t)argument(call, type->timeout + 1);
    default:
        return CLOCK_MONOTONIC;
    }
}

/* False if the deadline cannot be known. */
static bool read_deadline(const struct traced_process *process, struct timed_wait *wait)
{
    const struct tracer *tracer = process->tracer;
    uint64_t timeout = argument(&wait->call, wait->type->timeout);
    clockid_t clock = clock_of(wait->type, &wait->call);
    int64_t time_us = (int)timeout * INT64_C(1000);
    if (wait->type->kind != TIMEOUT_MILLISECONDS &&
        (!clock_id_jumps(clock) ||
         !tracee_read_time(process, timeout, format_of(wait->type), &time_us)))
        return false;
    if (is_absolute(wait->type, &wait->call)) {
        wait->due_us = tracer_deadline_us(tracer, clock, time_us);
    } else {
        wait->due_us = time_us < 0 ? DEADLINE_NEVER : tracer_now_us(tracer) + time_us;
        wait->skipped_us = tracer->skipped_us;
    }
    return true;
}

size_t waits_select_size(const struct traced_thread *thread, const struct system_call *call)
{
    size_t count = (unsigned)argument(call, 1);
    /* Some programs pass their limit on descriptors, which the kernel cuts to those in use. */
    if (count > FD_SETSIZE) {
        size_t in_use = process_status_number(thread->id, "FDSize", 10);
        count = MIN(count, in_use);
    }
    return howmany(count, NFDBITS) * sizeof(fd_mask);
}

/* A sleep writes its remainder only when it is interrupted, and some programs pass their next
 * sleep's length there. Returns the address, or 0 if there is none to take care of. */
static uint64_t remainder_of_sleep(const struct timed_wait *wait)
{
    return wait->type->watched == WATCHES_NOTHING && !is_absolute(wait->type, &wait->call)
               ? argument(&wait->call, wait->type->remainder)
               : 0;
}

static void give_timeout(const struct traced_thread *thread, struct system_call *call)
{
    const struct timed_wait *wait = &thread->wait;
    const struct wait_type *type = wait->type;
    if (remainder_of_sleep(wait) != 0)
        tracee_write(thread->process, remainder_of_sleep(wait), &wait->remainder,
                     sizeof(wait->remainder));
    if (type->watched == WATCHES_SELECT) {
        size_t size = waits_select_size(thread, call);
        void *empty = xcalloc(size + 1, 1);
        for (int set = 2; set <= 4; set++)
            if (argument(call, set) != 0)
                tracee_write(thread->process, argument(call, set), empty, size);
        free(empty);
    }
    tracee_answer(call, -type->error);
}

/* The kernel has written the real time that is left. */
static void correct_remainder(const struct traced_thread *thread)
{
    const struct timed_wait *wait = &thread->wait;
    uint64_t address = argument(&wait->call, wait->type->remainder);
    int64_t left_us = wait->due_us - tracer_now_us(thread->process->tracer);
    if (address != 0 && !is_absolute(wait->type, &wait->call) &&
        wait->skipped_us != thread->process->tracer->skipped_us)
        tracee_write_time(thread->process, address, format_of(wait->type), MAX(left_us, 0));
}

static bool was_interrupted(const struct system_call *call)
{
    return call->number >= 0 &&
           (call->result == -EINTR ||
            (call->result <= -ERESTARTSYS && call->result >= -ERESTART_RESTARTBLOCK));
}

/* The thread is on its way out of its timed wait. */
static void leave_wait(struct traced_thread *thread, struct system_call *call)
{
    correct_remainder(thread);
    if (thread->wait.expiring && was_interrupted(call))
        give_timeout(thread, call);
    if (!was_interrupted(call))
        thread->wait.type = NULL;
}

static bool runs_handler(const struct traced_thread *thread, int signal_number)
{
    return signal_number != 0 &&
           (process_status_number(thread->id, "SigCgt", 16) >> (signal_number - 1) & 1) != 0;
}

static void resolve_interruption(struct traced_thread *thread, struct system_call *call,
                                 int signal_number)
{
    struct timed_wait *wait = &thread->wait;
    if (was_interrupted(call) && is_same_wait(wait, call))
        leave_wait(thread, call);
    else if (wait->expiring)
        wait->type = NULL;
    bool ends_call = call->number >= 0 && call->result == -EINTR;
    if ((ends_call || wait->restarting) && runs_handler(thread, signal_number)) {
        wait->restarting = false;
    } else if (ends_call) {
        /* Without a tracer, neither an interrupt nor an ignored signal would have ended it. */
        call->result = -ERESTARTNOHAND;
        wait->restarting = is_same_wait(wait, call);
    }
}

void waits_interrupted(struct traced_thread *thread, int signal_number)
{
    struct system_call call;
    if (!tracee_get_call(thread, &call))
        return;
    long result = call.result;
    resolve_interruption(thread, &call, signal_number);
    if (call.result != result)
        tracee_set_call(thread, &call);
}

static char *socket_timeout_key(const struct traced_thread *thread, int socket, int option)
{
    return xasprintf("%ju %d", (uintmax_t)tracee_inode(thread, socket), option);
}

/* 0 for none. */
static int64_t socket_timeout_us(const struct traced_thread *thread, int socket, int option)
{
    char *key = socket_timeout_key(thread, socket, option);
    const int64_t *timeout_us = map_get(&thread->process->tracer->socket_timeouts, key);
    free(key);
    return timeout_us != NULL ? *timeout_us : 0;
}

static void note_socket_timeout(const struct traced_thread *thread, int socket, int option,
                                int64_t timeout_us)
{
    char *key = socket_timeout_key(thread, socket, option);
    struct slot *slot = map_slot(&thread->process->tracer->socket_timeouts, key);
    slot->value = xrealloc(slot->value, sizeof(timeout_us));
    *(int64_t *)slot->value = timeout_us;
    free(key);
}

/* A TCP connection starts with its listener's timeouts. */
static void leave_accept(struct traced_thread *thread, struct system_call *call)
{
    char protocol[TRACEE_PROTOCOL_SIZE];
    resolve_interruption(thread, call, 0);
    if (call->result < 0 ||
        strstr(tracee_socket_protocol(thread, (int)call->result, protocol), "TCP") == NULL)
        return;
    for (int option = SO_RCVTIMEO; option <= SO_SNDTIMEO; option++) {
        int64_t timeout_us = socket_timeout_us(thread, (int)argument(call, 1), option);
        if (timeout_us > 0)
            note_socket_timeout(thread, (int)call->result, option, timeout_us);
    }
}

bool waits_enter(struct traced_thread *thread, const struct system_call *call)
{
    if (call->number == SCMP_SYS(setsockopt)) {
        int64_t timeout_us;
        if (tracee_read_time(thread->process, argument(call, 4), FORMAT_TIMEVAL, &timeout_us))
            note_socket_timeout(thread, (int)argument(call, 1), (int)argument(call, 3), timeout_us);
        return true;
    }
    if (call->number == SCMP_SYS(accept) || call->number == SCMP_SYS(accept4)) {
        if (thread->process->tracer->socket_timeouts.count > 0)
            thread->on_return = leave_accept;
        return true;
    }
    struct timed_wait wait = {type_of(call), *call};
    if (wait.type == NULL)
        return false;
    if (thread->wait.restarting && is_same_wait(&thread->wait, call)) {
        wait.due_us = thread->wait.due_us;
        wait.skipped_us = -1;
    } else if (!read_deadline(thread->process, &wait)) {
        wait.type = NULL;
    } else if (wait.type->watched == WATCHES_SELECT) {
        /* It reports the time that is left after a success too. */
        thread->on_return = leave_wait;
    } else if (remainder_of_sleep(&wait) != 0) {
        tracee_read(thread->process, remainder_of_sleep(&wait), &wait.remainder,
                    sizeof(wait.remainder));
    }
    thread->wait = wait;
    return true;
}

static int64_t count_switches(const struct traced_thread *thread)
{
    return (int64_t)process_status_number(thread->id, "voluntary_ctxt_switches", 10);
}

/* Reads and writes do not stop for the tracer, so their timeout counts from when it first sees
 * them. That is before any jump. */
static void observe_socket_wait(struct traced_thread *thread, const struct wait_type *type,
                                const struct system_call *call)
{
    const struct tracer *tracer = thread->process->tracer;
    int64_t timeout_us = socket_timeout_us(
        thread, (int)argument(call, 1), type->kind == TIMEOUT_SENDING ? SO_SNDTIMEO : SO_RCVTIMEO);
    struct timed_wait *wait = &thread->wait;
    if (timeout_us == 0) {
        wait->type = NULL;
        return;
    }
    int64_t switches = count_switches(thread);
    /* A stop for the tracer is a switch too, but no new call. */
    if (tracee_is_busy_in_kernel(thread))
        return;
    if (is_same_wait(wait, call) && wait->restarting)
        *wait = (struct timed_wait){type, *call, wait->due_us, -1, switches};
    else if (!is_same_wait(wait, call) || wait->switches != switches)
        *wait = (struct timed_wait){type, *call, tracer_now_us(tracer) + timeout_us,
                                    tracer->skipped_us, switches};
}

bool waits_observe(struct traced_thread *thread, const struct system_call *call)
{
    bool is_known = is_same_wait(&thread->wait, call);
    const struct wait_type *type = is_known ? thread->wait.type : type_of(call);
    if (type == NULL)
        return false;
    thread->watched = type->watched;
    if (type->kind >= TIMEOUT_RECEIVING && thread->process->tracer->socket_timeouts.count > 0)
        observe_socket_wait(thread, type, call);
    else if (!is_known)
        thread->wait.type = NULL;
    return is_known || argument(call, type->timeout) == 0;
}

/* Programs cut a timeout to whole milliseconds, and wait again for the rest. The kernel may end any
 * wait a little late, and here that saves the second jump. */
int64_t waits_jump_limit_us(const struct traced_thread *thread)
{
    const struct timed_wait *wait = &thread->wait;
    if (wait->type == NULL || wait->due_us == DEADLINE_NEVER)
        return DEADLINE_NEVER;
    return wait->due_us + (wait->type->kind == TIMEOUT_MILLISECONDS ? 1000 : 0);
}

int64_t waits_late_deadline_us(const struct traced_thread *thread)
{
    const struct timed_wait *wait = &thread->wait;
    bool is_late = wait->type != NULL && wait->skipped_us != thread->process->tracer->skipped_us;
    return is_late && !wait->expiring && !thread->stopped ? wait->due_us : DEADLINE_NEVER;
}

void waits_expire(struct traced_thread *thread)
{
    struct timed_wait *wait = &thread->wait;
    struct system_call call;
    enum thread_state state = tracee_peek_call(thread, &call);
    if (state == THREAD_RUNNING)
        return;
    bool still_waits = state == THREAD_BLOCKED && is_same_wait(wait, &call) &&
                       (wait->type->kind < TIMEOUT_RECEIVING || wait->restarting ||
                        wait->switches == count_switches(thread));
    wait->expiring = still_waits || state == THREAD_HIDDEN;
    if (wait->expiring)
        ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL);
    else
        wait->type = NULL;
}
