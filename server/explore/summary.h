/* Where an exploration stands, as summary.json has it. */
#pragma once

#include "explore/exploration.h"

/* A new object. `accepted` holds globs on the names of findings, or is NULL. */
json_t *summary_of(const struct exploration *exploration, json_t *accepted);

/* How many faults need no more runs. */
size_t summary_faults_done(const struct exploration *exploration);

/* A guess at how many runs have yet to end. */
int64_t summary_runs_left(const struct exploration *exploration);
