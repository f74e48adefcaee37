/* Host names and addresses as they stand in URLs. */
#pragma once

#include <stdbool.h>

struct host {
    char name[256]; /* in lower case, without brackets or a final dot */
    int port;       /* -1 if none was given */
};

/* Reads "NAME", "NAME:PORT" or "[ADDRESS]:PORT". */
bool host_parse(const char *authority, struct host *host);

bool host_is_loopback(const char *name);
