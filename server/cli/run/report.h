/* Where a verdict goes: into the files of --report, and to the terminal. */
#pragma once

#include "core/records/journal.h"

/* Makes the folder, and removes an earlier report, which could pass for this one, and nothing else.
 * Like report_write, it complains and returns false on failure. */
bool report_prepare(const char *folder);

/* Removes the files of a report that Raceway wrote into this folder. False if there were none. */
bool report_remove(const char *folder);

/* Replaces no file that Raceway did not write. `number` counts runs from 1 under --repeat, and is 0
 * otherwise. */
bool report_write(const char *folder, int64_t number, json_t *verdict,
                  const struct journal *journal);

/* Whether standard error is a terminal whose user has not asked for plain text. */
bool report_wants_colour(void);

/* To standard error. */
void report_print(json_t *verdict);
