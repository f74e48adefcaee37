/* A confirmed failure, and the faults that have its cause. */
#pragma once

#include "explore/fault.h"

/* What one fault did to one run. */
struct result {
    enum outcome outcome;
    json_t *damage;
    int status;
    char *printed; /* the command's own words for it; never to be stored */
    char *name;    /* for its finding */
    char *cause;   /* equal for failures that look alike; NULL if nothing tells */
};

struct result result_of(const struct baseline *baseline, const struct fault *fault, json_t *run);
void result_free(struct result *result);

struct finding {
    struct link link;
    struct result result;
    const struct fault *fault;
    char *scenario;
    json_t *names; /* its own, and those that the faults merged into it would have had */
    json_t *also;  /* the sentences of those faults */
};

/* Takes over the result. */
struct finding *finding_new(const struct fault *fault, struct result *result);

/* The finding with the same name or cause, or NULL. */
struct finding *findings_match(const struct list *findings, const struct result *result);

/* Notes another fault with its cause. One that has not been run is only `presumed` to have it. */
void finding_absorb(struct finding *finding, const struct fault *fault, bool presumed);

/* One sentence, for the caller to free. */
char *finding_symptom(const struct finding *finding);

/* The comment that opens its scenario, for the caller to free. */
char *finding_preface(const struct finding *finding, int64_t timeout_ms);

/* A new object for the summary. `accepted` holds globs. */
json_t *finding_describe(const struct finding *finding, json_t *accepted);

void finding_free(struct finding *finding);
