/* Turns a scenario's text into a running world, its rules and its expectations. */
#pragma once

#include "faults/faults.h"

enum { SCENARIO_MAX_SIZE = 8 << 20 };

/* What the command line adds to any scenario. */
struct overrides {
    bool has_seed;
    int64_t seed;
    int64_t lag_ms; /* 0 for none */
    bool conflict_on_duplicate;
    bool traces;       /* keep a trace in the scenario's faults */
    json_t *manifests; /* the paths and texts of --apply; borrowed, and may be NULL */
    json_t *settings;  /* merged into the scenario, as by node_merge; borrowed, and may be NULL */
};

struct setup {
    const struct api *const *apis; /* ends in NULL */
    struct endpoint endpoint;
    struct overrides overrides;
    uint32_t random_seed; /* what `seed: random` stands for */
};

/* Its parts point at each other, so it cannot be moved. */
struct scenario {
    char *description; /* or NULL */
    bool seed_is_random;
    struct world world;
    struct services services;
    struct write_history history;
    struct journal journal;
    struct faults faults;
    struct list expectations;
};

/* Fills a zeroed scenario, and makes the `given` calls. Free it whether or not that succeeds. */
bool scenario_load(struct scenario *scenario, const char *text, size_t length,
                   const struct setup *setup, int64_t wall_us, struct problem *problem);

/* Adds one rule, or a list, from YAML text; see faults_add. */
bool scenario_add_faults(struct scenario *scenario, const char *text, size_t length, json_t *names,
                         struct problem *problem);

/* No call may be on its way, and no window open. */
void scenario_free(struct scenario *scenario);
