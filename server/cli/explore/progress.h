/* What `explore` says on standard error: on a terminal one line that is kept up to date, and
 * elsewhere a line for each run. */
#pragma once

#include "explore/exploration.h"

/* Redraws the line. Does nothing off a terminal. */
void progress_show(const struct exploration *exploration, int64_t elapsed_ms);

/* Clears it, to make way for other output. */
void progress_hide(void);

void progress_tell_run(const struct exploration *exploration, const struct experiment *experiment,
                       const struct experiment_result *learned, int64_t run_ms);
void progress_tell_finding(const struct finding *finding, bool accepted, const char *folder);
void progress_tell_summary(json_t *summary, const char *folder);
