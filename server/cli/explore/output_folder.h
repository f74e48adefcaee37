/* The folder that `explore` fills. Each function complains and returns false on failure. */
#pragma once

#include "explore/finding.h"

/* Makes the folder, and checks that no file of the user's would be replaced. */
bool output_folder_prepare(const char *folder);

/* Removes the findings that the summary in it lists. */
void output_folder_clear(const char *folder);

/* Writes the finding's scenario, and beside it the files in the `report` folder. */
bool output_folder_write_finding(const char *folder, const struct finding *finding,
                                 const char *report);

bool output_folder_write_summary(const char *folder, json_t *summary);
