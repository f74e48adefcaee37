/* What the guard reads about a process from /proc. Each takes a thread's id as well. */
#pragma once

#include <sys/types.h>

#include "cli/supervisor/guard/address.h"

struct process_status {
    pid_t process, parent;
    int filters; /* of seccomp */
};

bool procfs_read_status(pid_t pid, struct process_status *status);

/* The inode of a descriptor that is a TCP socket, or else 0. */
ino_t procfs_tcp_socket(pid_t pid, int descriptor);

/* The inode of the socket that would accept the process's connection to a local address, or 0. */
ino_t procfs_find_listener(pid_t pid, const struct tcp_address *address);
