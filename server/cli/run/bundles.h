/* The trust bundles in a server's folder: ca.pem and bundles/NAME.pem. This is the world's
 * TLS I/O, and those are the only files that it lets a scenario read or write. */
#pragma once

#include "net/server.h"

/* It cannot be moved. A zeroed one may be closed. */
struct bundles {
    struct tls_io tls_io;
    struct server *server;
    const char *dir;
    json_t *current; /* a copy of the running scenario's bundles */
    /* The roots that clients trusted before, if they still need them. */
    struct buffer inherited_roots;
};

/* Borrows both. With `reaches_out`, clients also talk to hosts other than this server. */
void bundles_open(struct bundles *bundles, struct server *server, const char *dir,
                  bool reaches_out);
void bundles_close(struct bundles *bundles);

/* Sets the variables that tell clients what to trust. Adds to `paths`, as keys, the names within
 * the folder that a scenario's bundles take. */
void bundles_describe(const struct bundles *bundles, const struct trust *trust, json_t *variables,
                      json_t *paths);

/* Replaces the last scenario's files with this one's. Complains and returns false on failure. */
bool bundles_restore(struct bundles *bundles, const struct trust *trust);
