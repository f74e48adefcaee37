/* What the guard reads about a process from /proc. Each takes a thread's id as well. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum { PROCFS_LINE_SIZE = 256 };

struct process_status {
    pid_t process, parent;
    int filters; /* of seccomp */
};

/* For the caller to close; NULL on failure. */
FILE *procfs_open(pid_t pid, const char *name);

bool procfs_read_status(pid_t pid, struct process_status *status);

/* The inode of a descriptor that is a TCP socket, or else 0. */
ino_t procfs_tcp_socket(pid_t pid, int descriptor);
