/* Background work that a call starts: provisioning, draining, terminating, aggregating. The API
 * says when it ends by nature; whoever pins it decides otherwise. Ids of ended work are harmless.
 */
#pragma once

#include "core/world.h"

/* A delay for work that goes on until its API calls work_request_end. */
#define WORK_UNTIL_REQUESTED (-1)

struct work_outcome {
    bool failed;
    const char *message; /* the scenario's own words, or NULL */
};

/* The ids above `after`, up to `last`: all the work that one handler has started. */
struct work_range {
    uint64_t after, last;
};

/* Applies the end of the work to the truth, in a step of its own. `data` is borrowed. */
typedef void work_fn(void *state, json_t *data, const struct work_outcome *outcome);

/* Returns the work's id, which is above all earlier ones. Takes over `data`, which may be NULL.
 * With no delay, the work ends before the next request is read. */
uint64_t work_start(struct world *world, work_fn *finish, void *state, json_t *data,
                    int64_t delay_ms);

/* Ends the work once the current step is over, unless it is pinned. */
void work_request_end(struct world *world, uint64_t id);

/* Drops the work without finishing it. */
void work_cancel(struct world *world, uint64_t id);
void work_cancel_all(struct world *world);

bool work_is_pending(const struct world *world, uint64_t id);
bool work_range_is_pending(const struct world *world, struct work_range range); /* any of it */

/* Pinned work ends when, and only when, its last pin is taken out. */
void work_pin(struct world *world, uint64_t id);
void work_unpin(struct world *world, uint64_t id);

/* The message must outlive the work. */
void work_set_outcome(struct world *world, uint64_t id, struct work_outcome outcome);
