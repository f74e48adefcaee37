/* The values of --allow-host. They have the forms that clients know from NO_PROXY: a name, which
 * also stands for the names below it, an address, a range of addresses, or "*". */
#pragma once

#include <jansson.h>

#include "base/list.h"
#include "cli/supervisor/guard/address.h"

/* A zeroed one allows nothing. */
struct allowed_hosts {
    struct list entries;
};

/* `values` is an array of strings, each of which may be a list with commas. Complains and returns
 * false if one is malformed. Free it in any case. */
bool allowed_hosts_read(struct allowed_hosts *hosts, json_t *values);
void allowed_hosts_free(struct allowed_hosts *hosts);

/* On any port. */
bool allowed_hosts_cover_name(const struct allowed_hosts *hosts, const char *name);

/* This may look the names up, which blocks. */
bool allowed_hosts_cover_address(struct allowed_hosts *hosts, const struct tcp_address *address);

/* A new array of the entries for NO_PROXY. Not all clients understand a port there, so the port can
 * be left to the guard. */
json_t *allowed_hosts_list(const struct allowed_hosts *hosts, bool with_ports);
