#include "cli/supervisor/guard/guard.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/value.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/supervisor/guard/listeners.h"
#include "cli/supervisor/guard/nesting.h"
#include "cli/supervisor/guard/syscalls.h"

#define UNGUARDED_HINT                                                                             \
    "Pass --unguarded to run without the guard, which protects real hosts and Terraform state."

enum { MAX_REFUSED_ADDRESSES = 20 };

struct guard {
    struct guard_plan plan;
    struct nesting nesting;
    struct buffer filter;
    int handover[2]; /* each child that enters sends its listener to the first */
    struct event *handed_over;
    struct list listeners;
    struct map own_sockets; /* of guarded processes: TCP ones by inode, Unix ones by path */
    json_t *refused_addresses;
    char *hindered_program;
};

struct guard_listener {
    struct link link;
    struct guard *guard;
    struct event *readable;
};

/* One byte and one descriptor. It cannot be moved. */
struct handover_message {
    struct msghdr header;
    struct iovec data;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void handover_prepare(struct handover_message *message)
{
    *message = (struct handover_message){
        .header = {.msg_iov = &message->data,
                   .msg_iovlen = 1,
                   .msg_control = message->control,
                   .msg_controllen = sizeof(message->control)},
        .data = {&message->byte, 1},
    };
}

static struct slot *own_socket_slot(struct guard *guard, ino_t inode)
{
    char key[24];
    snprintf(key, sizeof(key), "%ju", (uintmax_t)inode);
    return map_slot(&guard->own_sockets, key);
}

static bool passes_plan(const struct guard *guard, pid_t pid)
{
    char *link = xasprintf("/proc/%d/cwd", pid), *folder = realpath(link, NULL);
    bool passes =
        folder == NULL || guard->plan.check_allowed_connection(guard->plan.context, folder);
    free(folder);
    free(link);
    return passes;
}

static int judge_connection(struct guard *guard, pid_t pid, const struct tcp_address *address)
{
    const struct tcp_address own = tcp_address_on_loopback(guard->plan.own_port);
    if (address->port == own.port && IN6_ARE_ADDR_EQUAL(&address->ip, &own.ip))
        return 0;
    bool is_local = ip_is_local(&address->ip);
    ino_t listener = is_local ? listeners_find(pid, address, guard->plan.own_port) : 0;
    if (listener != 0 && own_socket_slot(guard, listener)->value != NULL)
        return 0;
    if (allowed_hosts_cover_address(guard->plan.allowed_hosts, address))
        return passes_plan(guard, pid) ? 0 : EACCES;
    /* A command may be waiting for its own server to start. It gets the kernel's usual answer, but
     * not from the kernel, where a firewall rule could forward the connection. */
    if (is_local && listener == 0)
        return ECONNREFUSED;
    char *text = tcp_address_text(address);
    if (json_object_size(guard->refused_addresses) < MAX_REFUSED_ADDRESSES)
        value_count(guard->refused_addresses, text, 1);
    free(text);
    return EACCES;
}

static void note_hindered(struct guard *guard, pid_t pid)
{
    if (guard->hindered_program != NULL)
        return;
    struct buffer name = {0};
    char *path = xasprintf("/proc/%d/comm", pid);
    file_read(path, 0, &name);
    guard->hindered_program = xstrndup(buffer_text(&name), strcspn(buffer_text(&name), "\n"));
    buffer_free(&name);
    free(path);
}

static int judge(void *context, const struct seccomp_notif *notification)
{
    struct guard *guard = context;
    pid_t pid = (pid_t)notification->pid;
    struct attempt attempt;
    int error = 0;
    syscalls_read_attempt(notification, &attempt);
    switch (attempt.kind) {
    case ATTEMPT_HARMLESS:
        break;
    case ATTEMPT_UNREADABLE:
    case ATTEMPT_FOREIGN:
        note_hindered(guard, pid);
        error = EACCES;
        /* Such a program could not even exit. */
        if (attempt.kind == ATTEMPT_FOREIGN)
            kill(pid, SIGKILL);
        break;
    case ATTEMPT_CONNECT:
        error = judge_connection(guard, pid, &attempt.address);
        break;
    case ATTEMPT_CONNECT_UNIX:
        if (map_get(&guard->own_sockets, attempt.socket_path) == NULL &&
            !guard->plan.check_unix_connection(guard->plan.context, attempt.socket_path))
            error = EACCES;
        break;
    case ATTEMPT_BIND_UNIX:
        if (access(attempt.socket_path, F_OK) != 0)
            map_slot(&guard->own_sockets, attempt.socket_path)->value = guard;
        break;
    case ATTEMPT_LISTEN:
        own_socket_slot(guard, attempt.socket)->value = guard;
        break;
    case ATTEMPT_CHANGE:
        error = guard->plan.check_change(guard->plan.context, &attempt.change) ? 0 : EACCES;
        break;
    }
    attempt_free(&attempt);
    return error;
}

static void close_listener(struct guard_listener *listener)
{
    int descriptor = event_get_fd(listener->readable);
    nesting_forget(&listener->guard->nesting, descriptor);
    list_remove(&listener->guard->listeners, &listener->link);
    event_free(listener->readable);
    close(descriptor);
    free(listener);
}

/* The descriptor is also reported once its last process has gone, when receiving would block. */
static void on_notification(evutil_socket_t descriptor, short events UNUSED, void *context)
{
    struct guard_listener *listener = context;
    struct pollfd state = {descriptor, POLLIN};
    struct seccomp_notif notification = {0};
    poll(&state, 1, 0);
    if (state.revents & POLLHUP)
        close_listener(listener);
    else if ((state.revents & POLLIN) &&
             ioctl(descriptor, SECCOMP_IOCTL_NOTIF_RECV, &notification) == 0)
        nesting_decide(&listener->guard->nesting, descriptor, &notification);
}

static void on_handover(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct guard *guard = context;
    struct handover_message message;
    handover_prepare(&message);
    if (recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) != 1 ||
        CMSG_FIRSTHDR(&message.header) == NULL)
        return;
    int descriptor;
    memcpy(&descriptor, CMSG_DATA((struct cmsghdr *)message.control), sizeof(descriptor));
    struct guard_listener *listener = NEW(struct guard_listener);
    listener->guard = guard;
    listener->readable = allocated(event_new(guard->nesting.base, descriptor, EV_READ | EV_PERSIST,
                                             on_notification, listener));
    event_add(listener->readable, NULL);
    list_append(&guard->listeners, &listener->link);
}

struct guard *guard_open(const struct guard_plan *plan, struct event_base *base)
{
    struct guard *guard = NEW(struct guard);
    *guard = (struct guard){*plan, {base, judge, guard}, .refused_addresses = json_object()};
    nesting_join(&guard->nesting);
    if (!syscalls_make_filter(guard->nesting.outer == NULL, &guard->filter)) {
        complain("cannot guard the command, because that needs the seccomp notifications of Linux "
                 "5.7 or later.\n" UNGUARDED_HINT);
    } else if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, guard->handover) != 0) {
        complain("cannot guard the command: %s", strerror(errno));
    } else {
        guard->handed_over = allocated(
            event_new(base, guard->handover[0], EV_READ | EV_PERSIST, on_handover, guard));
        event_add(guard->handed_over, NULL);
        return guard;
    }
    guard_close(guard);
    return NULL;
}

static bool hand_over(const struct guard *guard, int listener)
{
    struct handover_message message;
    handover_prepare(&message);
    struct cmsghdr *control = (struct cmsghdr *)message.control;
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(listener)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &listener, sizeof(listener));
    return sendmsg(guard->handover[1], &message.header, 0) == 1;
}

bool guard_enter(struct guard *guard)
{
    bool listening = guard->nesting.outer == NULL;
    int listener = syscalls_load_filter(&guard->filter, listening);
    if (listener >= 0 && (!listening || hand_over(guard, listener)))
        return true;
    complain("cannot guard the command: %s.\n" UNGUARDED_HINT,
             errno == EBUSY ? "another program already receives its seccomp notifications"
                            : strerror(errno));
    return false;
}

bool guard_may_connect(struct guard *guard, const struct tcp_address *address)
{
    return judge_connection(guard, getpid(), address) != EACCES;
}

json_t *guard_refused_addresses(const struct guard *guard)
{
    return guard->refused_addresses;
}

const char *guard_hindered_program(const struct guard *guard)
{
    return guard->hindered_program;
}

void guard_close(struct guard *guard)
{
    if (guard == NULL)
        return;
    nesting_close(&guard->nesting);
    LIST_EACH (struct guard_listener, listener, &guard->listeners)
        close_listener(listener);
    if (guard->handed_over != NULL) {
        event_free(guard->handed_over);
        close(guard->handover[0]);
        close(guard->handover[1]);
    }
    map_clear(&guard->own_sockets, NULL);
    buffer_free(&guard->filter);
    json_decref(guard->refused_addresses);
    free(guard->hindered_program);
    free(guard);
}
