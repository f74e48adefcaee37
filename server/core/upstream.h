/* An API in front of a real server, its upstream: it decodes calls and applies the rules as usual,
 * but forwards the calls and does not answer them itself. */
#pragma once

#include "core/api.h"

/* A server that Raceway can start for the user. Lists end in NULL. */
struct upstream_program {
    const char *name; /* as in --upstream API=NAME */
    const char *const *arguments;
    const char *const *variables;   /* NAME=VALUE */
    const char *text_before_origin; /* in what it prints once it listens */
    const char *how_to_install;
};

/* How an API works with an upstream. */
struct api_proxy {
    /* Changes a copy of the API's descriptor into one that forwards. */
    void (*adapt)(struct api *api);
    const struct upstream_program *program; /* optional */
    void (*list_operations)(json_t *names); /* optional, if it has more than the built-in API */
    const struct api_checker *checker;      /* optional; see checker.h */
    bool takes_path; /* its URL may have a path, which precedes each call's */
};

/* The owner sets the strings before the first call comes. It cannot be moved. */
struct upstream {
    struct api api;     /* takes the built-in one's place */
    const char *origin; /* http://HOST:PORT or https://HOST:PORT, on loopback */
    const char *path;   /* empty, or "/a/b" */
    bool is_own;        /* Raceway has started it, and so may reset it */
};

static inline void upstream_init(struct upstream *upstream, const struct api *built_in)
{
    *upstream = (struct upstream){.api = *built_in, .path = ""};
    upstream->api.upstream = upstream;
    built_in->proxy->adapt(&upstream->api);
}
