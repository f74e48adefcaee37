#include "cli/supervisor/fast_forward/descriptors.h"

#include <dirent.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/files.h"
#include "cli/supervisor/fast_forward/timers.h"
#include "cli/supervisor/sockets.h"

#define OUTSIDE_CONNECTION "a connection that leads out of the command"
#define OUTSIDE_PIPE "a pipe that leads out of the command"

enum {
    MAX_KNOWN = 4096,
    MAX_WATCHED = 1 << 20,
    MAX_EPOLL_DEPTH = 5, /* as in the kernel */
    MINOR_BITS = 20,
    LINK_SIZE = 48,
};

/* The two ends of a pipe or a connection stay what they are, so each is looked up once. */
struct known_descriptor {
    const char *outside;   /* what it leads to, or NULL if that is the command or Raceway */
    struct tcp_socket tcp; /* zeroed unless it is a TCP connection */
};

struct inspection {
    struct descriptors *descriptors;
    const struct traced_thread *thread;
    enum activity activity;
    int depth;
};

void descriptors_open(struct descriptors *descriptors, const struct tracer *tracer)
{
    *descriptors = (struct descriptors){tracer, sockets_open()};
}

void descriptors_close(struct descriptors *descriptors)
{
    close(descriptors->diag);
    map_clear(&descriptors->known, free);
}

static bool process_holds(pid_t pid, const char *kind, ino_t inode)
{
    char path[PROC_PATH_SIZE], wanted[LINK_SIZE], link[LINK_SIZE];
    snprintf(path, sizeof(path), "/proc/%d/fd", pid);
    int length = snprintf(wanted, sizeof(wanted), "%s:[%ju]", kind, (uintmax_t)inode);
    DIR *folder = opendir(path);
    if (folder == NULL)
        return false;
    bool held = false;
    for (const struct dirent *entry; !held && (entry = readdir(folder)) != NULL;)
        held = readlinkat(dirfd(folder), entry->d_name, link, sizeof(link)) == length &&
               memcmp(link, wanted, (size_t)length) == 0;
    closedir(folder);
    return held;
}

static bool is_own_socket(const struct descriptors *descriptors, ino_t inode)
{
    if (process_holds(getpid(), "socket", inode))
        return true;
    LIST_EACH (struct traced_process, process, &descriptors->tracer->processes)
        if (process_holds(process->id, "socket", inode))
            return true;
    return false;
}

static bool shares_network(const struct traced_thread *thread)
{
    char path[PROC_PATH_SIZE];
    struct stat theirs, ours;
    snprintf(path, sizeof(path), "/proc/%d/ns/net", thread->id);
    return stat(path, &theirs) == 0 && stat("/proc/self/ns/net", &ours) == 0 &&
           theirs.st_ino == ours.st_ino;
}

/* These return whether the answer holds for the life of the socket. */
static bool trace_tcp(const struct inspection *inspection, ino_t inode, int family,
                      struct known_descriptor *known)
{
    const struct descriptors *descriptors = inspection->descriptors;
    struct tcp_socket socket, peer;
    if (!shares_network(inspection->thread) ||
        !sockets_find_tcp(descriptors->diag, inode, family, &socket))
        return true;
    if (socket.state == 0 || socket.state == TCP_LISTEN || socket.state == TCP_CLOSE_WAIT) {
        known->outside = NULL;
        return socket.state != 0;
    }
    if (!sockets_find_peer(descriptors->diag, &socket, &peer))
        return socket.state == TCP_ESTABLISHED;
    ino_t holder = peer.inode != 0 ? peer.inode : sockets_find_listener(descriptors->diag, &peer);
    if (!is_own_socket(descriptors, holder))
        return peer.inode != 0;
    *known = (struct known_descriptor){NULL, socket};
    return true;
}

static bool trace_socket(const struct inspection *inspection, int descriptor, ino_t inode,
                         struct known_descriptor *known)
{
    char protocol[TRACEE_PROTOCOL_SIZE];
    tracee_socket_protocol(inspection->thread, descriptor, protocol);
    known->outside = OUTSIDE_CONNECTION;
    if (strstr(protocol, "TCP") != NULL)
        return trace_tcp(inspection, inode, strstr(protocol, "v6") ? AF_INET6 : AF_INET, known);
    if (text_after(protocol, "UNIX") == NULL)
        return true;
    ino_t peer;
    if (!sockets_unix_is_connected(inspection->descriptors->diag, inode, &peer) ||
        is_own_socket(inspection->descriptors, peer))
        known->outside = NULL;
    return known->outside == NULL || peer != 0;
}

static bool has_undelivered(const struct tcp_socket *sender, const struct tcp_socket *receiver)
{
    return sender->unacknowledged > 0 && (sender->unsent > 0 || sender->sent > receiver->received);
}

/* The kernel holds small writes back for up to 40 ms, on a timer that does not jump. */
static bool is_in_transit(struct descriptors *descriptors, struct tcp_socket *socket)
{
    struct tcp_socket peer;
    if (!sockets_refresh(descriptors->diag, socket) ||
        !sockets_find_peer(descriptors->diag, socket, &peer))
        return false;
    descriptors->may_hold_back |= peer.unacknowledged > 0;
    return has_undelivered(socket, &peer) || has_undelivered(&peer, socket);
}

static void judge(struct inspection *inspection, struct known_descriptor *known)
{
    if (known->outside != NULL) {
        inspection->activity = ACTIVITY_OUTSIDE;
        inspection->descriptors->awaited = known->outside;
    } else if (known->tcp.inode != 0 && inspection->descriptors->checks_transit &&
               is_in_transit(inspection->descriptors, &known->tcp)) {
        inspection->activity = ACTIVITY_WORKING;
    }
}

static char *key_of(dev_t device, ino_t inode, char key[LINK_SIZE])
{
    snprintf(key, LINK_SIZE, "%jx %jx", (uintmax_t)device, (uintmax_t)inode);
    return key;
}

static void inspect_channel(struct inspection *inspection, int descriptor,
                            const struct stat *status)
{
    struct descriptors *descriptors = inspection->descriptors;
    ino_t inode = status->st_ino;
    char key[LINK_SIZE];
    struct known_descriptor *known =
                                map_get(&descriptors->known, key_of(status->st_dev, inode, key)),
                            found = {0};
    if (known != NULL) {
        judge(inspection, known);
        return;
    }
    bool lasts = true;
    if (S_ISSOCK(status->st_mode))
        lasts = trace_socket(inspection, descriptor, inode, &found);
    else if (!timers_own_pipe(descriptors->tracer, inode) && process_holds(getpid(), "pipe", inode))
        found.outside = OUTSIDE_PIPE;
    judge(inspection, &found);
    if (descriptors->known.count >= MAX_KNOWN)
        map_clear(&descriptors->known, free);
    if (lasts)
        map_slot(&descriptors->known, key)->value =
            memcpy(xmalloc(sizeof(found)), &found, sizeof(found));
}

static void inspect_epoll(struct inspection *inspection, int epoll);

static void inspect_one(struct inspection *inspection, int descriptor)
{
    char path[PROC_PATH_SIZE], link[LINK_SIZE] = "";
    struct stat status;
    if (inspection->activity != ACTIVITY_IDLE ||
        readlink(tracee_descriptor_path(inspection->thread, descriptor, path), link,
                 sizeof(link) - 1) < 0)
        return;
    if (text_is(link, "anon_inode:[eventpoll]"))
        inspect_epoll(inspection, descriptor);
    else if (text_after(link, "anon_inode:") != NULL)
        return; /* an eventfd, a signalfd or the like */
    else if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        inspection->activity = ACTIVITY_WORKING;
    else if (link[0] != '/')
        inspect_channel(inspection, descriptor, &status);
    else
        judge(inspection,
              &(struct known_descriptor){S_ISFIFO(status.st_mode) ? "a named pipe" : "a terminal"});
}

/* The rest of an epoll member's line in /proc has "ino:INODE sdev:DEVICE", both in hexadecimal. */
static struct known_descriptor *find_member(const struct descriptors *descriptors, const char *line)
{
    char key[LINK_SIZE], *rest = strstr(line, " ino:");
    if (rest == NULL)
        return NULL;
    ino_t inode = strtoull(rest + strlen(" ino:"), &rest, 16);
    unsigned long device = strtoul(rest + strlen(" sdev:"), NULL, 16);
    return map_get(&descriptors->known,
                   key_of(makedev(device >> MINOR_BITS, device % (1 << MINOR_BITS)), inode, key));
}

static void inspect_epoll(struct inspection *inspection, int epoll)
{
    if (inspection->depth == MAX_EPOLL_DEPTH)
        return;
    inspection->depth++;
    char path[PROC_PATH_SIZE];
    snprintf(path, sizeof(path), "/proc/%d/fdinfo/%d", inspection->thread->id, epoll);
    struct buffer text = {0};
    file_read(path, MAX_WATCHED * 128, &text);
    for (const char *line = buffer_text(&text);
         inspection->activity == ACTIVITY_IDLE && (line = strstr(line, "\ntfd:")) != NULL;) {
        line += strlen("\ntfd:");
        struct known_descriptor *known = find_member(inspection->descriptors, line);
        if (known != NULL)
            judge(inspection, known);
        else
            inspect_one(inspection, (int)strtol(line, NULL, 10));
    }
    buffer_free(&text);
    inspection->depth--;
}

/* An entry that asks for no data, as when a program watches for its reader to go, waits for none.
 */
static void inspect_poll(struct inspection *inspection, const struct system_call *call)
{
    size_t count = MIN((unsigned)call->args[1], MAX_WATCHED);
    struct pollfd *entries = xcalloc(count + 1, sizeof(*entries));
    tracee_read(inspection->thread->process, call->args[0], entries, count * sizeof(*entries));
    for (size_t i = 0; i < count; i++)
        if ((entries[i].events & (POLLIN | POLLRDNORM | POLLPRI | POLLOUT | POLLWRNORM)) != 0)
            inspect_one(inspection, entries[i].fd);
    free(entries);
}

static void inspect_select(struct inspection *inspection, const struct system_call *call)
{
    size_t size = waits_select_size(inspection->thread, call);
    uint8_t *bits = xcalloc(size + 1, 1);
    for (size_t set = 1; set <= 3; set++) {
        if (!tracee_read(inspection->thread->process, call->args[set], bits, size))
            continue;
        for (size_t i = 0; i < MIN(size * NBBY, (unsigned)call->args[0]); i++)
            if (isset(bits, i))
                inspect_one(inspection, (int)i);
    }
    free(bits);
}

enum activity descriptors_inspect(struct descriptors *descriptors,
                                  const struct traced_thread *thread)
{
    const struct system_call *call = &thread->blocked_in;
    enum watched_set watched = thread->watched;
    struct inspection inspection = {descriptors, thread, ACTIVITY_IDLE};
    if (watched == WATCHES_POLL)
        inspect_poll(&inspection, call);
    else if (watched == WATCHES_SELECT)
        inspect_select(&inspection, call);
    else if (watched == WATCHES_EPOLL)
        inspect_epoll(&inspection, (int)call->args[0]);
    else if (watched != WATCHES_NOTHING)
        inspect_one(&inspection, (int)call->args[0]);
    if (watched == WATCHES_SPLICE)
        inspect_one(&inspection, (int)call->args[2]);
    return inspection.activity;
}
