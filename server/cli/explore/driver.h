/* Takes an exploration to its end: starts a worker for each run, feeds back what it shows, and
 * keeps the output folder up to date. */
#pragma once

#include <time.h>

#include "cli/cli.h"
#include "cli/explore/output_folder.h"
#include "cli/run/upstreams.h"
#include "cli/scratch/scratch.h"
#include "explore/exploration.h"

/* The owner zeroes it, and sets the fields above the gap. */
struct driver {
    struct options options; /* as the workers get them */
    struct exploration exploration;
    struct output_folder folder;
    struct upstreams *upstreams; /* a set for each job, read and not started */
    char search_id[8];           /* tells the searches apart that --resume must not mix */

    struct scratch scratch;
    char *replay_start, *replay_end; /* lent to the exploration */
    struct list workers;
    struct event_base *loop;
    struct event *worker_ended, *tick;
    struct interrupts interrupts;
    struct timespec start;
    bool failed;
};

/* Returns the exit status of `explore`. A signal that ended it is in `interrupts`. */
int driver_run(struct driver *driver);
