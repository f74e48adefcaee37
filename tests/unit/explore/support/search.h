/* An exploration with no processes: the client is a function that sends calls to a harness. */
#pragma once

#include "explore/findings/summary.h"
#include "support/harness.h"

struct simulated_client {
    int (*run)(struct harness *harness, void *context); /* returns its exit status */
    void *context;
    const struct api *const *apis; /* NULL for the product's */
};

/* An exploration that has not started. It lasts until the test ends. */
struct exploration *search_new(const struct simulated_client *client);

/* Takes the exploration to its end, with up to `jobs` runs under way that end in random order.
 * Returns its summary, which lasts until the test ends. */
json_t *search_finish(const struct simulated_client *client, struct exploration *exploration,
                      size_t jobs);

/* Both in one, with one job. */
json_t *search_all(const struct simulated_client *client);

/* Whether `raceway run` would pass with this scenario. */
bool search_replay_passes(const struct simulated_client *client, const char *scenario);
