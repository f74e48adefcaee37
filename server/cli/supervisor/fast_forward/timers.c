#include "cli/supervisor/fast_forward/timers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cli/supervisor/fast_forward/pacer.h"

enum process_timer_kind { PROCESS_TIMER_ALARM, PROCESS_TIMER_POSIX, PROCESS_TIMER_DESCRIPTOR };

struct process_timer {
    struct link link;
    enum process_timer_kind kind;
    pid_t owner; /* 0 for a descriptor, which any process may hold */
    uint64_t id; /* a POSIX timer's, or a pipe's inode */
    clockid_t clock;
    int64_t due_us, interval_us;
    struct sigevent notice;
    int overrun;
    int pipe[2]; /* the reading end is open only until the process has opened its own */
    struct system_call creation;
};

/* The size of the first field of a struct itimerspec or itimerval, which is the interval. */
enum { INTERVAL_SIZE = sizeof(struct timespec) };

static struct process_timer *find_timer(const struct tracer *tracer, enum process_timer_kind kind,
                                        pid_t owner, uint64_t id)
{
    LIST_EACH (struct process_timer, timer, &tracer->timers)
        if (timer->kind == kind && timer->owner == owner && timer->id == id)
            return timer;
    return NULL;
}

static struct process_timer *add_timer(struct tracer *tracer, enum process_timer_kind kind,
                                       pid_t owner, uint64_t id, clockid_t clock)
{
    struct process_timer *timer = NEW(struct process_timer);
    *timer = (struct process_timer){
        .kind = kind, .owner = owner, .id = id, .clock = clock, .due_us = DEADLINE_NEVER};
    timer->pipe[0] = timer->pipe[1] = -1;
    list_append(&tracer->timers, &timer->link);
    return timer;
}

static void remove_timer(struct tracer *tracer, struct process_timer *timer)
{
    for (size_t end = 0; end < COUNT(timer->pipe); end++)
        if (timer->pipe[end] >= 0)
            close(timer->pipe[end]);
    list_remove(&tracer->timers, &timer->link);
    free(timer);
}

static void own_descriptor_path(int descriptor, char path[PROC_PATH_SIZE])
{
    snprintf(path, PROC_PATH_SIZE, "/proc/%d/fd/%d", getpid(), descriptor);
}

/* Takes the count that the process has not read out of a descriptor's pipe. */
static uint64_t take_unread(const struct process_timer *timer)
{
    int size = 0;
    if (timer->kind != PROCESS_TIMER_DESCRIPTOR || ioctl(timer->pipe[1], FIONREAD, &size) != 0 ||
        size == 0)
        return 0;
    char path[PROC_PATH_SIZE];
    own_descriptor_path(timer->pipe[1], path);
    int reader = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    uint64_t count;
    bool taken = read(reader, &count, sizeof(count)) == sizeof(count);
    close(reader);
    return taken ? count : 0;
}

static int64_t time_left_us(const struct tracer *tracer, const struct process_timer *timer)
{
    if (timer->due_us == DEADLINE_NEVER)
        return 0;
    int64_t left_us = timer->due_us - tracer_now_us(tracer);
    return MAX(left_us, 1);
}

static enum time_format format_of(const struct process_timer *timer)
{
    return timer->kind == PROCESS_TIMER_ALARM ? FORMAT_TIMEVAL : FORMAT_TIMESPEC;
}

static void get_timer(const struct traced_process *process, const struct process_timer *timer,
                      uint64_t address)
{
    if (address == 0)
        return;
    tracee_write_time(process, address, format_of(timer), timer->interval_us);
    tracee_write_time(process, address + INTERVAL_SIZE, format_of(timer),
                      time_left_us(process->tracer, timer));
}

/* Returns the result of the call. */
static long set_timer(const struct traced_process *process, struct process_timer *timer,
                      bool absolute, uint64_t new_address, uint64_t old_address)
{
    int64_t interval_us, time_us;
    if (!tracee_read_time(process, new_address, format_of(timer), &interval_us) ||
        !tracee_read_time(process, new_address + INTERVAL_SIZE, format_of(timer), &time_us))
        return -EINVAL;
    get_timer(process, timer, old_address);
    take_unread(timer);
    timer->interval_us = interval_us;
    timer->overrun = 0;
    timer->due_us = time_us == 0 ? DEADLINE_NEVER
                    : absolute   ? tracer_deadline_us(process->tracer, timer->clock, time_us)
                                 : tracer_now_us(process->tracer) + time_us;
    return 0;
}

static void enter_alarm(struct traced_thread *thread, struct system_call *call)
{
    struct traced_process *process = thread->process;
    struct tracer *tracer = process->tracer;
    if (call->number != SCMP_SYS(alarm) && (int)call->args[0] != ITIMER_REAL)
        return;
    struct process_timer *timer = find_timer(tracer, PROCESS_TIMER_ALARM, process->id, 0);
    if (timer == NULL)
        timer = add_timer(tracer, PROCESS_TIMER_ALARM, process->id, 0, CLOCK_MONOTONIC);
    long result = 0;
    if (call->number == SCMP_SYS(getitimer)) {
        get_timer(process, timer, call->args[1]);
    } else if (call->number == SCMP_SYS(setitimer)) {
        result = set_timer(process, timer, false, call->args[1], call->args[2]);
    } else {
        int64_t left_us = time_left_us(tracer, timer), seconds = (unsigned)call->args[0];
        result = MAX((left_us + MICROSECONDS / 2) / MICROSECONDS, left_us > 0);
        timer->interval_us = 0;
        timer->due_us =
            seconds > 0 ? tracer_now_us(tracer) + seconds * MICROSECONDS : DEADLINE_NEVER;
    }
    tracee_answer(call, result);
}

/* The kernel has checked the arguments and chosen an id. Its own timer is never started. */
static void on_timer_created(struct traced_thread *thread, struct system_call *call)
{
    struct traced_process *process = thread->process;
    clockid_t clock = (clockid_t)call->args[0];
    int id;
    if (call->result != 0 || !clock_id_jumps(clock) ||
        !tracee_read(process, call->args[2], &id, sizeof(id)))
        return;
    struct sigevent *notice =
        &add_timer(process->tracer, PROCESS_TIMER_POSIX, process->id, (uint64_t)id, clock)->notice;
    if (!tracee_read(process, call->args[1], notice, sizeof(*notice)))
        *notice = (struct sigevent){.sigev_value.sival_int = id, .sigev_signo = SIGALRM};
}

static void enter_timer_create(struct traced_thread *thread, struct system_call *call UNUSED)
{
    thread->on_return = on_timer_created;
}

static void enter_posix_timer(struct traced_thread *thread, struct system_call *call)
{
    struct traced_process *process = thread->process;
    const uint64_t *args = call->args;
    struct process_timer *timer =
        find_timer(process->tracer, PROCESS_TIMER_POSIX, process->id, (unsigned)args[0]);
    if (timer == NULL)
        return;
    if (call->number == SCMP_SYS(timer_delete)) {
        remove_timer(process->tracer, timer);
    } else if (call->number == SCMP_SYS(timer_getoverrun)) {
        tracee_answer(call, timer->overrun);
    } else if (call->number == SCMP_SYS(timer_gettime)) {
        get_timer(process, timer, args[1]);
        tracee_answer(call, 0);
    } else {
        tracee_answer(call, set_timer(process, timer, args[1] & TIMER_ABSTIME, args[2], args[3]));
    }
}

/* Programs rely on a call leaving its arguments as they were. */
static void on_pipe_opened(struct traced_thread *thread, struct system_call *call)
{
    struct process_timer *timer = thread->new_timer;
    memcpy(call->args, timer->creation.args, sizeof(call->args));
    close(timer->pipe[0]);
    timer->pipe[0] = -1;
    if (call->result < 0 && call->result != -EMFILE)
        tracee_note_obstacle(thread, "needs a timerfd, and runs as another user or in a sandbox");
}

static void remove_closed_descriptors(struct tracer *tracer)
{
    LIST_EACH (struct process_timer, timer, &tracer->timers)
        if (timer->kind == PROCESS_TIMER_DESCRIPTOR &&
            poll(&(struct pollfd){timer->pipe[1]}, 1, 0) > 0)
            remove_timer(tracer, timer);
}

/* The call becomes one that opens the reading end of a new pipe. */
static void enter_timerfd_create(struct traced_thread *thread, struct system_call *call)
{
    struct tracer *tracer = thread->process->tracer;
    clockid_t clock = (clockid_t)call->args[0];
    int flags = (int)call->args[1], ends[2];
    struct stat status;
    if (!clock_id_jumps(clock) || (flags & ~(TFD_CLOEXEC | TFD_NONBLOCK)) != 0)
        return;
    remove_closed_descriptors(tracer);
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0 || fstat(ends[0], &status) != 0) {
        tracee_answer(call, -ENFILE);
        return;
    }
    struct process_timer *timer =
        add_timer(tracer, PROCESS_TIMER_DESCRIPTOR, 0, status.st_ino, clock);
    memcpy(timer->pipe, ends, sizeof(ends));
    timer->creation = *call;
    char path[PROC_PATH_SIZE] = "";
    own_descriptor_path(ends[0], path);
    call->number = SCMP_SYS(openat);
    call->args[1] = tracee_spare_stack(thread, sizeof(path));
    call->args[2] = (uint64_t)(O_RDONLY | flags);
    tracee_write(thread->process, call->args[1], path, sizeof(path));
    thread->new_timer = timer;
    thread->on_return = on_pipe_opened;
}

static void enter_timerfd(struct traced_thread *thread, struct system_call *call)
{
    struct traced_process *process = thread->process;
    const uint64_t *args = call->args;
    struct process_timer *timer = find_timer(process->tracer, PROCESS_TIMER_DESCRIPTOR, 0,
                                             tracee_inode(thread, (int)args[0]));
    if (timer == NULL)
        return;
    if (call->number == SCMP_SYS(timerfd_gettime)) {
        get_timer(process, timer, args[1]);
        tracee_answer(call, 0);
    } else {
        tracee_answer(call,
                      set_timer(process, timer, args[1] & TFD_TIMER_ABSTIME, args[2], args[3]));
    }
}

static const struct {
    int number;
    void (*enter)(struct traced_thread *thread, struct system_call *call);
} timer_calls[] = {
    {SCMP_SYS(alarm), enter_alarm},
    {SCMP_SYS(setitimer), enter_alarm},
    {SCMP_SYS(getitimer), enter_alarm},
    {SCMP_SYS(timer_create), enter_timer_create},
    {SCMP_SYS(timer_settime), enter_posix_timer},
    {SCMP_SYS(timer_gettime), enter_posix_timer},
    {SCMP_SYS(timer_getoverrun), enter_posix_timer},
    {SCMP_SYS(timer_delete), enter_posix_timer},
    {SCMP_SYS(timerfd_create), enter_timerfd_create},
    {SCMP_SYS(timerfd_settime), enter_timerfd},
    {SCMP_SYS(timerfd_gettime), enter_timerfd},
};

int timers_add_rules(scmp_filter_ctx rules)
{
    int error = 0;
    for (size_t i = 0; i < COUNT(timer_calls); i++)
        error |= seccomp_rule_add(rules, TRACE_ACTION, timer_calls[i].number, 0);
    return error;
}

bool timers_enter(struct traced_thread *thread, struct system_call *call)
{
    for (size_t i = 0; i < COUNT(timer_calls); i++) {
        if (timer_calls[i].number != call->number)
            continue;
        /* A process that reads the real clock keeps the kernel's timers. */
        if (thread->process->vdso != 0)
            timer_calls[i].enter(thread, call);
        return true;
    }
    return false;
}

static struct process_timer *earliest_timer(const struct tracer *tracer)
{
    struct process_timer *earliest = NULL;
    LIST_EACH (struct process_timer, timer, &tracer->timers)
        if (earliest == NULL || timer->due_us < earliest->due_us)
            earliest = timer;
    return earliest;
}

int64_t timers_deadline_us(const struct tracer *tracer)
{
    const struct process_timer *timer = earliest_timer(tracer);
    return timer != NULL ? timer->due_us : DEADLINE_NEVER;
}

static void send_notice(const struct process_timer *timer)
{
    const struct sigevent *notice = &timer->notice;
    siginfo_t signal = {.si_signo = notice->sigev_signo, .si_code = SI_TIMER};
    signal.si_timerid = (int)timer->id;
    signal.si_overrun = timer->overrun;
    signal.si_value = notice->sigev_value;
    if (notice->sigev_notify == SIGEV_THREAD_ID)
        syscall(SYS_rt_tgsigqueueinfo, timer->owner, notice->_sigev_un._tid, signal.si_signo,
                &signal);
    else if (notice->sigev_notify != SIGEV_NONE)
        syscall(SYS_rt_sigqueueinfo, timer->owner, signal.si_signo, &signal);
}

void timers_fire_earliest(struct tracer *tracer)
{
    struct process_timer *timer = earliest_timer(tracer);
    int64_t missed = 0;
    if (timer->interval_us > 0) {
        missed = (tracer_now_us(tracer) - timer->due_us) / timer->interval_us;
        timer->due_us += (missed + 1) * timer->interval_us;
    } else {
        timer->due_us = DEADLINE_NEVER;
    }
    timer->overrun = (int)MIN(missed, INT_MAX);
    if (timer->kind == PROCESS_TIMER_ALARM) {
        kill(timer->owner, SIGALRM);
    } else if (timer->kind == PROCESS_TIMER_POSIX) {
        send_notice(timer);
    } else {
        uint64_t count = take_unread(timer) + (uint64_t)missed + 1;
        if (write(timer->pipe[1], &count, sizeof(count)) < 0)
            remove_timer(tracer, timer);
    }
}

bool timers_own_pipe(const struct tracer *tracer, ino_t inode)
{
    return find_timer(tracer, PROCESS_TIMER_DESCRIPTOR, 0, inode) != NULL;
}

void timers_forget(const struct traced_process *process, bool ended)
{
    LIST_EACH (struct process_timer, timer, &process->tracer->timers)
        if (timer->owner == process->id && (ended || timer->kind == PROCESS_TIMER_POSIX))
            remove_timer(process->tracer, timer);
}

void timers_free(struct tracer *tracer)
{
    LIST_EACH (struct process_timer, timer, &tracer->timers)
        remove_timer(tracer, timer);
}
