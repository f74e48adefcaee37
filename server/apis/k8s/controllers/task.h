/* A controller's pass over one object, as background work (core/work.h) that ends at once by
 * nature.
 */
#pragma once

#include "apis/k8s/cluster.h"
#include "core/work.h"

struct task_run {
    struct cluster *cluster;
    const struct resource *resource;
    json_t *object; /* the truth, as it is now */
    const struct work_outcome *outcome;
    json_t *now; /* a timestamp */
};

struct task {
    const char *name;
    /* Skipped if the object has gone by then. */
    void (*run)(const struct task_run *run);
    /* Optional. Runs at once in place of `run` if the work is kept from ending. */
    void (*when_held)(const struct task_run *run);
    /* The task is about an object that has gone, and gets its last version. */
    bool posthumous;
    /* `run` deals with a failed outcome; otherwise such an outcome skips it. */
    bool can_fail;
    /* On a real server, this is part of the call that has started it. */
    bool finishes_call;
};

/* Does nothing if this task is waiting to run on this object already. */
void task_start(struct cluster *cluster, const struct task *task, const struct resource *resource,
                json_t *object);

void tasks_free(struct cluster *cluster);
