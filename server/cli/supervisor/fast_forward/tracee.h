/* The traced processes and threads, and access to their registers and memory. */
#pragma once

#include <seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#include "base/list.h"
#include "base/map.h"

#define TRACE_ACTION SCMP_ACT_TRACE(0)

enum {
    MICROSECONDS = 1000000, /* in a second */
    PROC_PATH_SIZE = 64,
    TRACEE_PROTOCOL_SIZE = 48,
};

struct system_call {
    long number; /* -1 for none */
    uint64_t args[6];
    long result; /* a negative errno for a failure */
};

/* How a call names the descriptors that it waits for. */
enum watched_set {
    WATCHES_NOTHING,
    WATCHES_ONE,    /* the first argument */
    WATCHES_SPLICE, /* the first and the third */
    WATCHES_POLL,
    WATCHES_SELECT,
    WATCHES_EPOLL,
};

/* A thread's last wait with a timeout. The thread may have left it since. */
struct timed_wait {
    const struct wait_type *type; /* NULL for none */
    struct system_call call;
    int64_t due_us;
    /* How much had been skipped when the kernel's own timer was right. */
    int64_t skipped_us;
    int64_t switches; /* for a socket's timeout: the thread's context switches at its start */
    struct timespec remainder; /* for a sleep: what its remainder held at its start */
    bool expiring;             /* the thread has been interrupted, to be given its timeout */
    bool restarting;           /* the call will be made again, and then keeps its deadline */
};

struct traced_thread {
    struct link link;
    pid_t id;
    struct traced_process *process;
    int syscall_file, stat_file; /* in /proc */
    bool stopped;                /* by job control */
    struct timed_wait wait;
    struct system_call blocked_in; /* at the last observation */
    enum watched_set watched;      /* by that call */
    /* If set, it is called when the thread's present call returns. It may change the call. */
    void (*on_return)(struct traced_thread *thread, struct system_call *call);
    struct process_timer *new_timer; /* while a timerfd is being made */
};

struct traced_process {
    struct link link;
    pid_t id;
    struct tracer *tracer;
    size_t threads;
    int memory;    /* /proc/ID/mem */
    uint64_t vdso; /* where its clock functions are, or 0 if it reads the real clock */
    clockid_t cpu_clock;
    uint64_t cpu_ns, inspected_cpu_ns; /* now, and when it last waited for nothing outside */
};

/* A zeroed tracer traces nothing. */
struct tracer {
    struct list processes, threads;
    struct list timers;         /* see timers.h */
    struct map socket_timeouts; /* see waits.h */
    int64_t skipped_us;
    int64_t inspected_us; /* when no connection had data on its way */
    char *obstacle; /* the first thing that the command did which cannot work under a tracer */
};

/* A clock as the traced processes see it. */
int64_t tracer_clock_us(const struct tracer *tracer, clockid_t clock);

static inline int64_t tracer_now_us(const struct tracer *tracer)
{
    return tracer_clock_us(tracer, CLOCK_MONOTONIC);
}

/* The client's monotonic time at which `clock` will show `time_us`. */
int64_t tracer_deadline_us(const struct tracer *tracer, clockid_t clock, int64_t time_us);

/* False for the clocks that measure CPU time, which do not jump. */
bool clock_id_jumps(clockid_t clock);

/* Notes the first obstacle, as "PROGRAM what". */
void tracee_note_obstacle(const struct traced_thread *thread, const char *what);

/* The program's name, for the caller to free. */
char *tracee_name(const struct traced_thread *thread);

/* For a stopped thread. */
bool tracee_get_call(const struct traced_thread *thread, struct system_call *call);
void tracee_set_call(const struct traced_thread *thread, const struct system_call *call);

/* Makes the kernel skip a call, or not restart it, and return this result. */
static inline void tracee_answer(struct system_call *call, long result)
{
    call->number = -1;
    call->result = result;
}

/* An address in a stopped thread's stack where `size` bytes are unused. */
uint64_t tracee_spare_stack(const struct traced_thread *thread, size_t size);

/* For any thread: the call in which it is blocked. */
enum thread_state { THREAD_RUNNING, THREAD_BLOCKED, THREAD_DEAD, THREAD_HIDDEN };
enum thread_state tracee_peek_call(const struct traced_thread *thread, struct system_call *call);

/* Whether the kernel works for a blocked thread, as when it pages memory in, takes down a killed
 * process, holds it for the tracer or hands it to another processor to wake it. Such a thread still
 * shows the call that it last made. */
bool tracee_is_busy_in_kernel(const struct traced_thread *thread);

bool tracee_read(const struct traced_process *process, uint64_t address, void *data, size_t size);
bool tracee_write(const struct traced_process *process, uint64_t address, const void *data,
                  size_t size);

/* A struct timespec or a struct timeval, by the parts of a second in its second field. */
enum time_format { FORMAT_TIMEVAL = MICROSECONDS, FORMAT_TIMESPEC = 1000000000 };

/* Rounds up. False if it cannot be read, or if the kernel would refuse it. */
bool tracee_read_time(const struct traced_process *process, uint64_t address,
                      enum time_format format, int64_t *time_us);
bool tracee_write_time(const struct traced_process *process, uint64_t address,
                       enum time_format format, int64_t time_us);

/* Writes "/proc/ID/fd/DESCRIPTOR", and returns `path`. */
char *tracee_descriptor_path(const struct traced_thread *thread, int descriptor,
                             char path[PROC_PATH_SIZE]);

/* Writes the kernel's name for it, such as "TCPv6" or "UNIX-STREAM", or "". Returns `name`. */
char *tracee_socket_protocol(const struct traced_thread *thread, int descriptor,
                             char name[TRACEE_PROTOCOL_SIZE]);

/* The inode behind a descriptor, or 0. */
ino_t tracee_inode(const struct traced_thread *thread, int descriptor);
