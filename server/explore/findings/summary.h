/* Where an exploration stands, and summary.json, which says the same. */
#pragma once

#include "explore/exploration.h"

struct fault_counts {
    size_t all;
    size_t done;      /* that need no more runs */
    size_t judged;    /* of those, the ones that fired and showed what the client does */
    size_t unsettled; /* that are not done, although a run with them has gone wrong */
    size_t abandoned; /* of those, the ones that the search has given up */
};

struct fault_counts summary_count_faults(const struct exploration *exploration);

/* Whether every fault has been tried. */
bool summary_is_complete(const struct exploration *exploration);

/* A guess at how many runs have yet to end. */
int64_t summary_runs_left(const struct exploration *exploration);

/* A new object, as docs/reference/explore.md describes it. */
json_t *summary_of(const struct exploration *exploration);

/* Takes the results of an earlier search into an exploration that has not started. False if the
 * summary is not complete. */
bool summary_restore(json_t *summary, struct exploration *exploration);

/* Gives a summary the times and the counts of runs that an `earlier` one has. */
void summary_keep_counts(json_t *summary, json_t *earlier);

/* A new array of the findings in an `earlier` summary, which may be NULL, that the exploration has
 * not replaced: it has not found them again, and has not completed a search that covers them. */
json_t *summary_earlier_findings(json_t *earlier, const struct exploration *exploration);

/* The rest reads a summary. What it returns is borrowed, unless said. */

/* NULL if there is none of that name. */
json_t *summary_finding(json_t *summary, const char *name);

/* The severity of a finding or of a tried fault, or else its outcome. */
const char *summary_label(json_t *item);

/* A new object of each label, the best first, with its number of faults. */
json_t *summary_count_labels(json_t *summary);

/* Appends "2 causes with 5 findings". */
void summary_add_headline(json_t *summary, struct buffer *out);
