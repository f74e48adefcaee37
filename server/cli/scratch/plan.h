/* The list of what a scratch copy holds: the current folder, and what its configuration and the
 * command reach with "../". Making it copies nothing. */
#pragma once

#include <sys/stat.h>

#include "cli/cli.h"

struct scratch_entry {
    mode_t mode; /* a folder, a plain file or a link */
    off_t size;
    struct timespec modified;
    char *target;     /* of a link */
    const char *from; /* what has brought it in, for messages; NULL for the current folder */
};

struct scratch_plan {
    char *origin;       /* the current folder */
    struct map entries; /* by absolute path, so each folder comes before what it holds */
    struct map shared;  /* the originals that links lead to, by device and inode */
    json_t *wanted;     /* owns the texts of `from` */
};

/* Complains and returns false on failure. Free it in any case. */
bool scratch_plan_make(struct scratch_plan *plan, const struct options *options);
void scratch_plan_free(struct scratch_plan *plan);

/* Whether a copy holds a link to this original file, in place of a copy of it. */
bool scratch_plan_shares(const struct scratch_plan *plan, const char *path);
