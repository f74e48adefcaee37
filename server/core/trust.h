/* Which certificates the server presents, and which roots each trust bundle holds. These are only
 * descriptions: the keys, the files and the connections are the TLS I/O's. */
#pragma once

#include "base/node.h"

struct world;

/* The bundle that is written as ca.pem. */
#define TRUST_MAIN_BUNDLE "ca"

enum issuer {
    ISSUER_FIRST,
    ISSUER_SECOND,
    ISSUER_THIRD,
    ISSUER_COUNT,
};

enum leaf {
    LEAF_VALID,
    LEAF_EXPIRED,
    LEAF_NOT_YET_VALID,
    LEAF_WRONG_NAME,
    LEAF_UNKNOWN_ISSUER,
    LEAF_SELF_SIGNED,
};

enum intermediate {
    INTERMEDIATE_NONE,
    INTERMEDIATE_VALID,
    INTERMEDIATE_EXPIRED,
};

/* A zeroed chain is a sound one. */
struct chain {
    enum issuer issuer;
    enum leaf leaf;
    enum intermediate intermediate;
};

/* Each issuer has two roots with one key and subject, as a renewal leaves them. A set of roots is
 * a mask of these bits. */
#define ROOT_CURRENT(issuer) (1U << (issuer))
#define ROOT_EXPIRED(issuer) (1U << (ISSUER_COUNT + (issuer)))
enum { ROOT_SETS = 1 << 2 * ISSUER_COUNT };

/* All that a world can do outside itself. Bundle names are plain file names, and no path. */
struct tls_io {
    /* The roots in PEM; borrowed for as long as the TLS I/O lives. */
    const char *(*print_roots)(struct tls_io *tls_io, unsigned roots);
    bool (*write_bundle)(struct tls_io *tls_io, const char *name, unsigned roots);
    /* Checks the chain for `host` against what the bundle's file holds now. Returns NULL, or the
     * reason for the caller to free. */
    char *(*verify)(struct tls_io *tls_io, struct chain chain, const char *host,
                    const char *bundle);
    /* Ends the TLS connections that are open. Does not call back. */
    void (*drop_connections)(struct tls_io *tls_io);
    /* A chain comes into force, so its leaf is dated from now. */
    void (*renew)(struct tls_io *tls_io);
};

struct trust {
    struct chain chain;
    json_t *bundles; /* names to sets of roots; always has the main one */
};

/* What is negative, or not named, stays as it is. */
struct trust_change {
    int issuer, leaf, intermediate;
    json_t *bundles;
    bool drops_connections;
};

#define TRUST_KEYS "issuer", "leaf", "intermediate", "bundles"
#define TRUST_CHANGE_KEYS TRUST_KEYS, "connections"

/* Sets the world's first chain and bundles from a scenario's settings, which may be NULL. It writes
 * no file, since the scenario may yet be refused. */
void trust_start(struct world *world, const struct node *settings, struct problem *problem);

/* Reads a mapping whose keys the caller has checked. Free the change in any case. */
void trust_change_read(struct trust_change *change, const struct node *node,
                       const struct trust *trust, struct problem *problem);
void trust_change_free(struct trust_change *change);

/* False if a file could not be written. */
bool trust_change_apply(const struct trust_change *change, struct world *world);

/* The name as `trust` spells it, of a bundle that must exist; else NULL and a problem. */
const char *trust_find_bundle(const struct trust *trust, const char *name, const struct node *node,
                              struct problem *problem);

/* As tls_io's `verify`, for the chain that is served now. */
char *trust_verify(const struct world *world, const char *host, const char *bundle);

/* New objects, in a scenario's words. */
json_t *chain_describe(struct chain chain);
json_t *trust_describe(const struct trust *trust);
