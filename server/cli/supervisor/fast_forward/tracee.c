#include "cli/supervisor/fast_forward/tracee.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/user.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/files.h"

/* Longer times are cut to this, which is far from any overflow. */
#define MAX_SECONDS INT64_C(100000000000)

/* The processor's rules let a function use this much below the stack pointer. */
enum { RED_ZONE = 128 };

/* Among the flags in /proc/ID/stat. */
enum { PF_EXITING = 4 };

int64_t tracer_clock_us(const struct tracer *tracer, clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * MICROSECONDS + now.tv_nsec / 1000 + tracer->skipped_us;
}

int64_t tracer_deadline_us(const struct tracer *tracer, clockid_t clock, int64_t time_us)
{
    if (clock == CLOCK_MONOTONIC)
        return time_us;
    /* In this order, and rounded up, so that the deadline is never early. */
    int64_t left_us = time_us - tracer_clock_us(tracer, clock);
    return left_us + tracer_now_us(tracer) + 1;
}

bool clock_id_jumps(clockid_t clock)
{
    return clock >= 0 && clock <= CLOCK_TAI && clock != CLOCK_PROCESS_CPUTIME_ID &&
           clock != CLOCK_THREAD_CPUTIME_ID;
}

char *tracee_name(const struct traced_thread *thread)
{
    char path[PROC_PATH_SIZE];
    snprintf(path, sizeof(path), "/proc/%d/comm", thread->process->id);
    struct buffer name = {0};
    file_read(path, PROC_PATH_SIZE, &name);
    for (size_t i = 0; i < name.length; i++)
        if (!isprint((unsigned char)name.data[i]))
            name.data[i] = i + 1 < name.length ? '?' : '\0';
    return buffer_take(&name);
}

void tracee_note_obstacle(const struct traced_thread *thread, const char *what)
{
    struct tracer *tracer = thread->process->tracer;
    if (tracer->obstacle != NULL)
        return;
    char *name = tracee_name(thread);
    tracer->obstacle = xasprintf("%s %s", name, what);
    free(name);
}

#ifdef __x86_64__

bool tracee_get_call(const struct traced_thread *thread, struct system_call *call)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, thread->id, NULL, &r) != 0)
        return false;
    *call = (struct system_call){
        (long)r.orig_rax, {r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9}, (long)r.rax};
    return true;
}

void tracee_set_call(const struct traced_thread *thread, const struct system_call *call)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, thread->id, NULL, &r) != 0)
        return;
    unsigned long long *args[] = {&r.rdi, &r.rsi, &r.rdx, &r.r10, &r.r8, &r.r9};
    for (size_t i = 0; i < COUNT(args); i++)
        *args[i] = call->args[i];
    r.orig_rax = (uint64_t)call->number;
    r.rax = (uint64_t)call->result;
    ptrace(PTRACE_SETREGS, thread->id, NULL, &r);
}

uint64_t tracee_spare_stack(const struct traced_thread *thread, size_t size)
{
    struct user_regs_struct r = {0};
    ptrace(PTRACE_GETREGS, thread->id, NULL, &r);
    return r.rsp - RED_ZONE - size;
}

#else /* Nothing is traced: see vdso_obstacle. */

bool tracee_get_call(const struct traced_thread *thread UNUSED, struct system_call *call UNUSED)
{
    abort();
}

void tracee_set_call(const struct traced_thread *thread UNUSED,
                     const struct system_call *call UNUSED)
{
    abort();
}

uint64_t tracee_spare_stack(const struct traced_thread *thread UNUSED, size_t size UNUSED)
{
    abort();
}

#endif

/* The file holds "running", or the call's number and arguments, or "-1" and the stack pointer of a
 * thread that is in no call. The kernel answers only once the thread has left its processor. */
enum thread_state tracee_peek_call(const struct traced_thread *thread, struct system_call *call)
{
    char text[256], *rest;
    ssize_t length = pread(thread->syscall_file, text, sizeof(text) - 1, 0);
    if (length <= 0)
        return THREAD_HIDDEN;
    if (text[0] == 'r')
        return THREAD_RUNNING;
    text[length] = '\0';
    *call = (struct system_call){strtol(text, &rest, 10)};
    for (size_t i = 0; i < COUNT(call->args); i++)
        call->args[i] = strtoull(rest, &rest, 16);
    return call->number == -1 && call->args[0] == 0 ? THREAD_DEAD : THREAD_BLOCKED;
}

bool tracee_is_busy_in_kernel(const struct traced_thread *thread)
{
    char text[128] = "", state;
    unsigned flags;
    const char *end_of_name =
        pread(thread->stat_file, text, sizeof(text) - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    if (end_of_name == NULL ||
        sscanf(end_of_name, ") %c %*d %*d %*d %*d %*d %u", &state, &flags) != 2)
        return true;
    return state != 'Z' && (state != 'S' || (flags & PF_EXITING) != 0);
}

bool tracee_read(const struct traced_process *process, uint64_t address, void *data, size_t size)
{
    return pread(process->memory, data, size, (off_t)address) == (ssize_t)size;
}

bool tracee_write(const struct traced_process *process, uint64_t address, const void *data,
                  size_t size)
{
    return pwrite(process->memory, data, size, (off_t)address) == (ssize_t)size;
}

bool tracee_read_time(const struct traced_process *process, uint64_t address,
                      enum time_format format, int64_t *time_us)
{
    int64_t fields[2], parts_per_us = format / MICROSECONDS;
    if (!tracee_read(process, address, fields, sizeof(fields)) || fields[0] < 0 || fields[1] < 0 ||
        fields[1] >= format)
        return false;
    *time_us = MIN(fields[0], MAX_SECONDS) * MICROSECONDS + howmany(fields[1], parts_per_us);
    return true;
}

bool tracee_write_time(const struct traced_process *process, uint64_t address,
                       enum time_format format, int64_t time_us)
{
    int64_t fields[] = {time_us / MICROSECONDS, time_us % MICROSECONDS * (format / MICROSECONDS)};
    return tracee_write(process, address, fields, sizeof(fields));
}

char *tracee_descriptor_path(const struct traced_thread *thread, int descriptor,
                             char path[PROC_PATH_SIZE])
{
    snprintf(path, PROC_PATH_SIZE, "/proc/%d/fd/%d", thread->id, descriptor);
    return path;
}

char *tracee_socket_protocol(const struct traced_thread *thread, int descriptor,
                             char name[TRACEE_PROTOCOL_SIZE])
{
    char path[PROC_PATH_SIZE];
    ssize_t length = getxattr(tracee_descriptor_path(thread, descriptor, path),
                              "system.sockprotoname", name, TRACEE_PROTOCOL_SIZE - 1);
    name[MAX(length, 0)] = '\0';
    return name;
}

ino_t tracee_inode(const struct traced_thread *thread, int descriptor)
{
    char path[PROC_PATH_SIZE];
    struct stat status;
    return stat(tracee_descriptor_path(thread, descriptor, path), &status) == 0 ? status.st_ino : 0;
}
