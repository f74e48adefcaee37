/* The files of --report. Both functions complain and return false on failure. */
#pragma once

#include "core/journal.h"

/* Makes the folder, and removes an earlier report, which could pass for this one. */
bool report_prepare(const char *folder);

/* `number` counts runs from 1 under --repeat, and is 0 otherwise. */
bool report_write(const char *folder, int64_t number, json_t *verdict,
                  const struct journal *journal);
