/* The clients of a soak. Each writer has one object at a time, which it creates, updates and
 * deletes. It repeats a write until that is acknowledged, and then reads until it sees it. Each
 * watcher follows the RoleBindings of one namespace. */
#pragma once

#include <stdint.h>

#include "kinds.h"
#include "line.h"

struct crowd {
    struct site site;
    int64_t writer_count, watcher_count;
    bool fresh_names;

    struct writer *writers;
    struct watcher *watchers;
    int64_t calls, goal; /* at the goal, the loop is broken */
    bool winding_down;
    int64_t writers_done;
    int64_t acknowledged, objects, lost, throttled, stale, events;
};

/* The fields above the gap are set. The namespaces "n0" and so on exist, one for each watcher. */
void crowd_start(struct crowd *crowd);

/* Lets each writer end with an acknowledged write, and waits until the watchers have seen those. */
void crowd_wind_down(struct crowd *crowd);

/* Fails unless the server's state has exactly the last acknowledged writes. */
void crowd_check_state(const struct crowd *crowd, json_t *state);

void crowd_free(struct crowd *crowd);
