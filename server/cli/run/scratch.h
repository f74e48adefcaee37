/* A scratch copy of the current folder. It mirrors absolute paths under a temporary root, and takes
 * along what the folder's configuration and the command reach with "../", so those paths resolve.
 * Files are really copied; only programs, such as providers, are shared. */
#pragma once

#include "cli/cli.h"

struct scratch {
    char *root;
    char *folder; /* the current folder's copy */
};

/* Complains and returns false on failure; remove it in any case. `quiet` leaves out notices. */
bool scratch_make(struct scratch *scratch, const struct options *options, bool quiet);

/* Does nothing to a zeroed one. */
void scratch_remove(struct scratch *scratch);
