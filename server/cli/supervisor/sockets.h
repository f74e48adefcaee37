/* What the kernel tells about any process's sockets, through sock_diag(7). `diag` is a socket from
 * sockets_open. */
#pragma once

#include <linux/inet_diag.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct tcp_socket {
    uint8_t family, state;
    struct inet_diag_sockid id;
    ino_t inode; /* 0 until it has been accepted, and once it has been closed */
    uint32_t unacknowledged, unsent;
    uint64_t sent, received;
};

int sockets_open(void);

/* Finds a socket by its inode, which reads the kernel's whole table. A socket that is neither
 * connected nor listening is not there, and has a `state` of 0. False if the table cannot be read.
 */
bool sockets_find_tcp(int diag, ino_t inode, int family, struct tcp_socket *found);

/* These are quick. The peer is found only if it is on this machine. */
bool sockets_refresh(int diag, struct tcp_socket *socket);
bool sockets_find_peer(int diag, const struct tcp_socket *socket, struct tcp_socket *peer);

/* The listener that has yet to accept this connection, or 0. */
ino_t sockets_find_listener(int diag, const struct tcp_socket *unaccepted);

/* Whether a Unix socket can still hear from a peer. If so, sets `peer`, which is 0 if unknown. */
bool sockets_unix_is_connected(int diag, ino_t inode, ino_t *peer);
