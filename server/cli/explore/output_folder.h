/* The folder that `explore` fills. It keeps a checksum of each file that it writes, and replaces or
 * removes a file only if that is unchanged. Each function complains and returns false on failure.
 */
#pragma once

#include "explore/findings/finding.h"

/* Among the files of a run's report: its output, and that of a second run that has failed. */
#define OUTPUT_FILE "output.txt"
#define SECOND_OUTPUT_FILE "second-output.txt"

struct output_folder {
    const char *path;
    json_t *earlier;    /* the summary that it held at first, or NULL */
    json_t *checksums;  /* by path within the folder */
    json_t *left_alone; /* the set of the user's files that were in the way */
};

/* Makes the folder, and checks that its summary and index are Raceway's. Close it in any case. */
bool output_folder_open(struct output_folder *folder, const char *path);

/* Writes the finding's scenario, and beside it the files in the `report` folder. */
bool output_folder_write_finding(struct output_folder *folder, const struct finding *finding,
                                 const char *report);

/* Writes the summary, the index and the report on each cause. */
bool output_folder_write_summary(struct output_folder *folder, json_t *summary);

/* Removes the findings and the reports on causes that the summary no longer lists. */
void output_folder_prune(struct output_folder *folder, json_t *summary);

void output_folder_close(struct output_folder *folder);
