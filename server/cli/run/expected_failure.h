/* --expect-failure: whether a run has reproduced the bug that a text stands for. */
#pragma once

#include "cli/supervisor/output_search.h"

struct expected_failure {
    const char *text;
    struct output_search searches[2]; /* for the supervisor to feed: standard output and error */
};

/* Borrows the text. Complains and returns false if it is blank. Close it in any case. */
bool expected_failure_open(struct expected_failure *expected, const char *text);

/* Does nothing to a zeroed one. */
void expected_failure_close(struct expected_failure *expected);

/* `failed` says whether the run failed in any way. Prints the outcome, adds it to the verdict, and
 * returns whether the run failed as expected. */
bool expected_failure_judge(const struct expected_failure *expected, json_t *verdict, bool failed);
