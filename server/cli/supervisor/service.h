/* A server that runs beside Raceway for many runs, such as an upstream. It is neither guarded nor
 * fast-forwarded, and its output is shown only if it fails to start. */
#pragma once

#include "cli/supervisor/process_tree.h"
#include "core/upstream.h"

/* A zeroed one can be stopped. It cannot be moved. */
struct side_service {
    const struct upstream_program *program;
    struct process_tree tree;
    int write_end;
    struct event *output_ready;
    struct buffer output; /* until it listens */
    bool listens, is_late;
};

/* Runs the event loop until the server listens, and returns its origin for the caller to free.
 * Complains and returns NULL on failure. */
char *side_service_start(struct side_service *service, const struct upstream_program *program,
                         struct event_base *base);

void side_service_stop(struct side_service *service);
