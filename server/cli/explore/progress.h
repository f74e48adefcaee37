/* What `explore` says on standard error. While it runs, that is one line which is kept up to date
 * on a terminal, and elsewhere a line for each run. */
#pragma once

#include "explore/exploration.h"

/* Redraws the line. Does nothing off a terminal. */
void progress_show(const struct exploration *exploration, int64_t elapsed_ms);

/* Clears it, to make way for other output. */
void progress_hide(void);

void progress_tell_run(const struct exploration *exploration, const struct experiment *experiment,
                       const struct experiment_result *learned, int64_t run_ms);

/* Tells of a finding if it is the first of its cause that is not accepted. */
void progress_tell_finding(json_t *summary, const struct finding *finding);

/* The causes, and what became of the faults. `folder` holds the results. */
void progress_tell_summary(const struct exploration *exploration, json_t *summary,
                           const char *folder);
