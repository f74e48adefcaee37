/* What one fault does to the client. Faults that have the same name make one finding, which tells
 * of the worst of them. */
#pragma once

#include "explore/findings/causes.h"

#define FINDING_UPSTREAM_CAVEAT                                                                    \
    "This rests on how the upstream behaves, which may differ from the real service."

/* The strings are its own. */
struct finding {
    struct link link;
    char *name;
    enum outcome outcome;
    const struct mistake *mistake;
    char *fault, *symptom; /* sentences */
    json_t *damage;        /* sentences */
    json_t *also;          /* the sentences of the other faults with its name */
    json_t *calls;         /* see call_excerpt */

    /* These are NULL in one that an earlier search has found. */
    char *printed;       /* the command's own words for the failure, which may hold secrets */
    char *printed_again; /* the same of the second run; also NULL unless the client is stuck */
    char *scenario;      /* once it is confirmed */
};

/* The caller frees it. `damage` is that of a run in which the command exits 0, or NULL. */
char *finding_name(const struct fault *fault, bool hung, const struct damage *damage);

/* Of a run in which only this fault fired, under `rule_name`. */
struct finding *finding_new(const struct baseline *baseline, const struct evidence *run,
                            const struct fault *fault, const char *rule_name,
                            const struct judgement *judgement);

/* Below 0 if `one` matters more: by severity, and then by how ordinary its fault is. */
int finding_compare(const struct finding *one, const struct finding *other);

/* A new object, as summary.json has it. */
json_t *finding_describe(const struct finding *finding);

/* The other way round; NULL if the description is not complete. */
struct finding *finding_read(json_t *description);

void finding_free(struct finding *finding);
