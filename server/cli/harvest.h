/* The folder that `explore` fills. Each function complains and returns false on failure. */
#pragma once

#include "explore/finding.h"

/* Makes the folder, and removes the findings that an earlier summary in it lists. */
bool harvest_prepare(const char *folder);

/* Writes the finding's scenario, and beside it the files in the `report` folder. */
bool harvest_finding(const char *folder, const struct finding *finding, const char *report);

bool harvest_summary(const char *folder, json_t *summary);
