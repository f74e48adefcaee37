#include "cli/supervisor/guard/nesting.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cli/supervisor/guard/procfs.h"
#include "cli/supervisor/guard/syscalls.h"

struct pending_call {
    struct link link;
    int listener; /* -1 once it has been closed */
    struct seccomp_notif notification;
};

struct inner_guard {
    struct link link;
    struct nesting *nesting;
    struct process_status process;
    struct event *readable;
    struct list calls; /* the first has been sent to it */
};

static void respond(int listener, struct seccomp_notif_resp response)
{
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static void answer(const struct pending_call *call, int error)
{
    respond(call->listener, (struct seccomp_notif_resp){
                                call->notification.id, .error = -error,
                                .flags = error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0});
}

static void close_socket(struct event *event)
{
    int socket = event_get_fd(event);
    event_free(event);
    close(socket);
}

/* The nearest inner guard whose command the process is part of. */
static struct inner_guard *guard_around(const struct nesting *nesting, pid_t pid)
{
    struct process_status process;
    if (nesting->inner_guards.count == 0 || !procfs_read_status(pid, &process))
        return NULL;
    int filters = process.filters;
    pid_t self = getpid();
    do {
        LIST_EACH (struct inner_guard, inner, &nesting->inner_guards)
            if (inner->process.process == process.parent && filters > inner->process.filters)
                return inner;
    } while (process.parent != self && procfs_read_status(process.parent, &process));
    return NULL;
}

static void ask_first(const struct inner_guard *inner)
{
    const struct pending_call *call = LIST_ITEM(inner->calls.first, struct pending_call);
    if (call != NULL)
        send(event_get_fd(inner->readable), &call->notification, sizeof(call->notification),
             MSG_NOSIGNAL);
}

/* Takes over the call, and gives it to the next guard around the process `from`. */
static void pass_on(struct nesting *nesting, struct pending_call *call, pid_t from)
{
    struct inner_guard *inner = guard_around(nesting, from);
    if (inner == NULL) {
        answer(call, nesting->judge(nesting->context, &call->notification));
        free(call);
        return;
    }
    list_append(&inner->calls, &call->link);
    if (inner->calls.count == 1)
        ask_first(inner);
}

static void drop_inner_guard(struct inner_guard *inner)
{
    LIST_EACH (struct pending_call, call, &inner->calls) {
        answer(call, ENOSYS);
        free(call);
    }
    list_remove(&inner->nesting->inner_guards, &inner->link);
    close_socket(inner->readable);
    free(inner);
}

static void on_inner_answer(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct inner_guard *inner = context;
    struct pending_call *call = LIST_ITEM(inner->calls.first, struct pending_call);
    int error;
    if (recv(socket, &error, sizeof(error), 0) != sizeof(error) || call == NULL) {
        drop_inner_guard(inner);
        return;
    }
    list_remove(&inner->calls, &call->link);
    ask_first(inner);
    if (error == 0) {
        pass_on(inner->nesting, call, inner->process.process);
    } else {
        answer(call, error);
        free(call);
    }
}

/* Answers the joining call with a socket. Its argument is the caller's own idea of its process id,
 * which differs in another PID namespace, where no notification would make sense. */
static void admit(struct nesting *nesting, int listener, const struct seccomp_notif *notification)
{
    struct process_status process;
    int ends[2], given = -1;
    if (procfs_read_status((pid_t)notification->pid, &process) && process.filters > 0 &&
        process.process == (pid_t)notification->data.args[1] &&
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        given = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD,
                      &(struct seccomp_notif_addfd){notification->id, .srcfd = (unsigned)ends[1],
                                                    .newfd_flags = O_CLOEXEC});
        close(ends[1]);
        struct inner_guard *inner = NEW(struct inner_guard);
        *inner = (struct inner_guard){.nesting = nesting, .process = process};
        inner->readable = allocated(
            event_new(nesting->base, ends[0], EV_READ | EV_PERSIST, on_inner_answer, inner));
        event_add(inner->readable, NULL);
        list_append(&nesting->inner_guards, &inner->link);
    }
    respond(listener, given < 0 ? (struct seccomp_notif_resp){notification->id, .error = -EBUSY}
                                : (struct seccomp_notif_resp){notification->id, given});
}

void nesting_decide(struct nesting *nesting, int listener, const struct seccomp_notif *notification)
{
    if (syscalls_is_join(notification)) {
        admit(nesting, listener, notification);
        return;
    }
    struct pending_call *call = NEW(struct pending_call);
    *call = (struct pending_call){.listener = listener, .notification = *notification};
    pass_on(nesting, call, (pid_t)notification->pid);
}

void nesting_forget(struct nesting *nesting, int listener)
{
    LIST_EACH (struct inner_guard, inner, &nesting->inner_guards)
        LIST_EACH (struct pending_call, call, &inner->calls)
            if (call->listener == listener)
                call->listener = -1;
}

static void on_outer_question(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct nesting *nesting = context;
    struct seccomp_notif notification;
    if (recv(socket, &notification, sizeof(notification), 0) != sizeof(notification)) {
        event_del(nesting->outer);
        return;
    }
    int error = nesting->judge(nesting->context, &notification);
    send(socket, &error, sizeof(error), MSG_NOSIGNAL);
}

void nesting_join(struct nesting *nesting)
{
    int socket = prctl(PRCTL_JOIN_GUARD, getpid(), 0, 0, 0);
    if (socket < 0)
        return;
    nesting->outer = allocated(
        event_new(nesting->base, socket, EV_READ | EV_PERSIST, on_outer_question, nesting));
    event_add(nesting->outer, NULL);
}

void nesting_close(struct nesting *nesting)
{
    LIST_EACH (struct inner_guard, inner, &nesting->inner_guards)
        drop_inner_guard(inner);
    if (nesting->outer != NULL)
        close_socket(nesting->outer);
}
