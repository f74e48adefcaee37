/* Keeps --allow-host from opening the way to a real Terraform Enterprise workspace. Terraform could
 * then change the real state, and its remote runs the real cloud. Such a host is often allowed for
 * its module registry, and a connection does not show which of the two it is for. */
#pragma once

#include "cli/supervisor/guard/allowed_hosts.h"

/* NULL unless the folder's `cloud` or `remote` backend is on one of the hosts. Otherwise a sentence
 * with no full stop, for the caller to free. */
char *remote_guard_check(const char *folder, const struct allowed_hosts *hosts);

/* The same for the current folder and the modules near below it, so that the usual case is reported
 * before the command starts. */
char *remote_guard_check_nearby(const struct allowed_hosts *hosts);

/* The `pg` and `consul` backends can reach their server through a Unix socket. Returns the TCP port
 * that such a socket stands for, or -1 for any other socket. */
int remote_guard_port_of_socket(const char *path);
