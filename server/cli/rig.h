/* A listening server with its scenario, and the folder of files that lead clients to it. */
#pragma once

#include <sys/resource.h>

#include "cli/bundles.h"
#include "cli/cli.h"
#include "net/server.h"

/* Its parts point at each other, so it cannot be moved. */
struct rig {
    struct simulator simulator;
    struct server server;
    struct bundles bundles;
    json_t *variables; /* of the sealed environment */

    const struct options *options;
    char *url, *https_url, *dir, *token;
    bool dir_is_temporary, files_written;
};

/* What outlives one rig, since it is slow to make or has signals attached. */
struct workshop {
    struct event_base *base;
    struct authority *authority;
    const char *scenario_name;
    struct buffer scenario_text;
    struct rlimit usual_descriptor_limit; /* for commands to get back */
};

/* Both complain and return false on failure, and must be closed in any case. */
bool workshop_open(struct workshop *workshop, const char *scenario_name);
bool rig_open(struct rig *rig, const struct workshop *workshop, const struct options *options,
              int port);

void workshop_close(struct workshop *workshop);

/* A temporary folder is removed; one that the user named keeps its files. */
void rig_close(struct rig *rig);
