/* Stores the files of --apply in the API that reads manifests. */
#pragma once

#include "faults/faults.h"

/* `manifests` is an object of paths and texts, or NULL. A problem's `file` is borrowed from it. */
void manifests_apply(json_t *manifests, const struct faults *faults, struct problem *problem);
