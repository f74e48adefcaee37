/* Finds the socket that would accept a connection. */
#pragma once

#include <sys/types.h>

#include "cli/supervisor/guard/address.h"

/* Its inode, or 0 if nothing listens at this local address in the process's network namespace.
 * `own_port` is one on 127.0.0.1 that is known to have a listener in this process's. */
ino_t listeners_find(pid_t pid, const struct tcp_address *address, int own_port);
