/* A listening server with its scenario, and the folder of files that lead clients to it. */
#pragma once

#include <sys/resource.h>

#include "cli/cli.h"
#include "cli/run/bundles.h"
#include "cli/run/upstreams.h"
#include "cli/supervisor/guard/guard.h"
#include "net/client.h"
#include "net/server.h"

/* Its parts point at each other, so it cannot be moved. */
struct instance {
    struct simulator simulator;
    struct server server;
    struct client client;
    struct bundles bundles;
    struct allowed_hosts allowed_hosts;
    struct guard *guard; /* the owner may lend one, which then also limits the client */
    json_t *variables;   /* of the sealed environment */

    const struct options *options;
    const struct upstreams *upstreams;
    char *url, *https_url, *dir, *token;
    json_t *own_files; /* as keys, the names that it has written in `dir` */
    bool dir_is_temporary, files_written;
};

/* What outlives one instance, since it is slow to make or has signals attached. */
struct runtime {
    struct event_base *base;
    struct authority *authority;
    struct upstreams upstreams;
    const char *scenario_name;
    struct buffer scenario_text;
    struct rlimit usual_descriptor_limit; /* for commands to get back */
};

/* Both complain and return false on failure, and must be closed in any case. */
bool runtime_open(struct runtime *runtime, const char *scenario_name,
                  const struct options *options);
bool instance_open(struct instance *instance, const struct runtime *runtime,
                   const struct options *options, int port);

void runtime_close(struct runtime *runtime);

/* A temporary folder is removed; one that the user named keeps its files. */
void instance_close(struct instance *instance);
