#include "cli/supervisor/fast_forward/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
#include "cli/supervisor/fast_forward/pacer.h"
#include "cli/supervisor/fast_forward/timers.h"
#include "cli/supervisor/fast_forward/vdso.h"
#include "cli/supervisor/fast_forward/waits.h"
#include "cli/supervisor/processes.h"

enum {
    TRACE_OPTIONS = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE |
                    PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
                    PTRACE_O_EXITKILL,
    SYSCALL_STOP = SIGTRAP | 0x80,
    /* Traced threads are reported whatever the flags say, and this one leaves out the reapers. */
    ONLY_TRACED = __WCLONE,
};

static int open_proc_file(pid_t pid, const char *name, int flags)
{
    char path[PROC_PATH_SIZE];
    snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", pid, pid, name);
    return open(path, flags | O_CLOEXEC);
}

struct traced_thread *tracer_find(const struct tracer *tracer, pid_t pid)
{
    LIST_EACH (struct traced_thread, thread, &tracer->threads)
        if (thread->id == pid)
            return thread;
    return NULL;
}

static struct traced_process *add_process(struct tracer *tracer, pid_t pid)
{
    struct traced_process *process = NEW(struct traced_process);
    *process = (struct traced_process){
        .id = pid, .tracer = tracer, .memory = open_proc_file(pid, "mem", O_RDWR)};
    clock_getcpuclockid(pid, &process->cpu_clock);
    list_append(&tracer->processes, &process->link);
    return process;
}

static struct traced_thread *add_thread(struct traced_process *process, pid_t pid)
{
    struct traced_thread *thread = NEW(struct traced_thread);
    *thread = (struct traced_thread){.id = pid,
                                     .process = process,
                                     .syscall_file = open_proc_file(pid, "syscall", O_RDONLY),
                                     .stat_file = open_proc_file(pid, "stat", O_RDONLY)};
    process->threads++;
    list_append(&process->tracer->threads, &thread->link);
    return thread;
}

/* A new thread or process, at its first stop. */
static struct traced_thread *adopt(struct tracer *tracer, pid_t pid)
{
    struct traced_thread *first =
        tracer_find(tracer, (pid_t)process_status_number(pid, "Tgid", 10));
    if (first != NULL)
        return add_thread(first->process, pid);
    struct traced_process *process = add_process(tracer, pid);
    vdso_replace(process);
    return add_thread(process, pid);
}

static void remove_thread(struct tracer *tracer, struct traced_thread *thread)
{
    struct traced_process *process = thread->process;
    list_remove(&tracer->threads, &thread->link);
    close(thread->syscall_file);
    close(thread->stat_file);
    free(thread);
    if (--process->threads > 0)
        return;
    timers_forget(process, true);
    list_remove(&tracer->processes, &process->link);
    close(process->memory);
    free(process);
}

bool tracer_attach(struct tracer *tracer, pid_t pid)
{
    if (ptrace(PTRACE_SEIZE, pid, NULL, (long)TRACE_OPTIONS) != 0)
        return false;
    add_thread(add_process(tracer, pid), pid);
    return true;
}

bool tracer_load_filter(void)
{
    scmp_filter_ctx rules = allocated(seccomp_init(SCMP_ACT_ALLOW));
    int error = seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
    /* Some kernels slow a filtered process down, against attacks that are no concern here. */
    error |= seccomp_attr_set(rules, SCMP_FLTATR_CTL_SSB, 1);
    error |= waits_add_rules(rules) | timers_add_rules(rules) | vdso_add_rules(rules);
    error |= seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(ptrace), 0);
    error |= seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(clone), 1,
                              SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_UNTRACED, CLONE_UNTRACED));
    /* Its timeouts cannot be seen. Programs use the plain calls where it is absent. */
    error |= seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0);
    error = error != 0 ? error : seccomp_load(rules);
    seccomp_release(rules);
    return error == 0;
}

static void enter_call(struct traced_thread *thread, struct system_call *call)
{
    if (waits_enter(thread, call) || timers_enter(thread, call) || vdso_enter(thread, call))
        return;
    if (call->number == SCMP_SYS(ptrace) || call->number == SCMP_SYS(clone))
        tracee_note_obstacle(thread, "traces processes itself, as debuggers and LeakSanitizer do");
    else /* A filter of the program's own asks for a tracer, and is to find none. */
        tracee_answer(call, -ENOSYS);
}

static void edit_call(struct traced_thread *thread,
                      void (*edit)(struct traced_thread *thread, struct system_call *call))
{
    struct system_call call;
    if (!tracee_get_call(thread, &call))
        return;
    struct system_call before = call;
    edit(thread, &call);
    if (memcmp(&call, &before, sizeof(call)) != 0)
        tracee_set_call(thread, &call);
}

/* The other threads are gone, and the one that made the call has taken the process's id. */
static void follow_exec(struct traced_thread *thread)
{
    struct traced_process *process = thread->process;
    LIST_EACH (struct traced_thread, other, &process->tracer->threads)
        if (other->process == process && other != thread)
            remove_thread(process->tracer, other);
    thread->wait.type = NULL;
    timers_forget(process, false);
    close(process->memory);
    process->memory = open_proc_file(process->id, "mem", O_RDWR);
    vdso_replace(process);
}

/* The clock must not jump while a new thread is unknown. */
static pid_t unknown_offspring(const struct traced_thread *thread)
{
    unsigned long pid = 0;
    ptrace(PTRACE_GETEVENTMSG, thread->id, NULL, &pid);
    return tracer_find(thread->process->tracer, (pid_t)pid) == NULL ? (pid_t)pid : 0;
}

/* Returns the thread that this one has started, if that has yet to report, or else 0. */
static pid_t handle_stop(struct traced_thread *thread, int signal_number, int event)
{
    void (*on_return)(struct traced_thread *, struct system_call *) = thread->on_return;
    thread->on_return = NULL;
    thread->stopped = event == PTRACE_EVENT_STOP && signal_number != SIGTRAP;
    pid_t offspring = 0;
    long passed_on = 0;
    if (event == PTRACE_EVENT_SECCOMP) {
        edit_call(thread, enter_call);
    } else if (event == PTRACE_EVENT_EXEC) {
        follow_exec(thread);
    } else if (event == PTRACE_EVENT_STOP) {
        waits_interrupted(thread, 0);
    } else if (event != 0) {
        offspring = unknown_offspring(thread);
    } else if (signal_number != SYSCALL_STOP) {
        waits_interrupted(thread, signal_number);
        passed_on = signal_number;
    } else if (on_return != NULL) {
        edit_call(thread, on_return);
    }
    ptrace(thread->stopped             ? PTRACE_LISTEN
           : thread->on_return != NULL ? PTRACE_SYSCALL
                                       : PTRACE_CONT,
           thread->id, NULL, passed_on);
    return offspring;
}

void tracer_handle(struct tracer *tracer, pid_t pid, int status)
{
    do {
        struct traced_thread *thread = tracer_find(tracer, pid);
        if (!WIFSTOPPED(status)) {
            if (thread != NULL)
                remove_thread(tracer, thread);
            return;
        }
        pid = handle_stop(thread != NULL ? thread : adopt(tracer, pid), WSTOPSIG(status),
                          status >> 16);
    } while (pid != 0 && TEMP_FAILURE_RETRY(waitpid(pid, &status, ONLY_TRACED)) == pid);
}

void tracer_handle_pending(struct tracer *tracer)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | ONLY_TRACED)) > 0;)
        tracer_handle(tracer, pid, status);
}

void tracer_skip(struct tracer *tracer, int64_t skipped_us)
{
    tracer->skipped_us += skipped_us;
    LIST_EACH (struct traced_process, process, &tracer->processes)
        vdso_update(process);
}

static int compare_deadlines(const void *one, const void *other)
{
    int64_t first_us = (*(struct traced_thread *const *)one)->wait.due_us;
    int64_t second_us = (*(struct traced_thread *const *)other)->wait.due_us;
    return (first_us > second_us) - (first_us < second_us);
}

static void fire_timers_until(struct tracer *tracer, int64_t time_us)
{
    while (timers_deadline_us(tracer) <= time_us)
        timers_fire_earliest(tracer);
}

int64_t tracer_wake_due(struct tracer *tracer)
{
    int64_t now_us = tracer_now_us(tracer), next_us = DEADLINE_NEVER;
    struct buffer found = {0};
    LIST_EACH (struct traced_thread, thread, &tracer->threads) {
        int64_t due_us = waits_late_deadline_us(thread);
        if (due_us <= now_us)
            buffer_append(&found, &thread, sizeof(thread));
        else
            next_us = MIN(next_us, due_us);
    }
    struct traced_thread **due = (struct traced_thread **)found.data;
    size_t count = found.length / sizeof(*due);
    if (count > 1)
        qsort(due, count, sizeof(*due), compare_deadlines);
    for (size_t i = 0; i < count; i++) {
        fire_timers_until(tracer, due[i]->wait.due_us);
        waits_expire(due[i]);
    }
    buffer_free(&found);
    fire_timers_until(tracer, now_us);
    int64_t timer_us = timers_deadline_us(tracer);
    return MIN(next_us, timer_us);
}

int64_t tracer_jump_limit_us(const struct tracer *tracer)
{
    int64_t limit_us = timers_deadline_us(tracer);
    LIST_EACH (struct traced_thread, thread, &tracer->threads) {
        int64_t own_us = waits_jump_limit_us(thread);
        limit_us = MIN(limit_us, own_us);
    }
    return limit_us;
}

uint64_t tracer_read_cpu(struct tracer *tracer)
{
    uint64_t total_ns = 0;
    LIST_EACH (struct traced_process, process, &tracer->processes) {
        struct timespec used = {0};
        clock_gettime(process->cpu_clock, &used);
        process->cpu_ns = (uint64_t)(used.tv_sec * FORMAT_TIMESPEC + used.tv_nsec);
        total_ns += process->cpu_ns;
    }
    return total_ns;
}

void tracer_free(struct tracer *tracer)
{
    LIST_EACH (struct traced_thread, thread, &tracer->threads)
        remove_thread(tracer, thread);
    timers_free(tracer);
    map_clear(&tracer->socket_timeouts, free);
    free(tracer->obstacle);
}
