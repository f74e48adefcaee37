/* Terraform forgets whatever an API calls missing. Run against Raceway, it would drop real
 * resources from its state. This decides which changes to files a guarded command may make.
 *
 * State that the command has edited, starting from no real resource, is the run's own whatever it
 * then holds. So are its backups, which have the same lineage. Other files that the command wrote
 * may be copies of real state: it may replace or remove those, but Terraform may not work on them.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <time.h>

#include "cli/supervisor/guard/file_change.h"

struct state_guard {
    const char *scratch_root; /* borrowed; NULL without a scratch copy */
    struct timespec start;
    json_t *written;  /* by path: true if edited, false if written otherwise, null if gone */
    json_t *lineages; /* as keys: those of the run's own state */
};

void state_guard_open(struct state_guard *guard, const char *scratch_root);

/* NULL if the change may go ahead. Otherwise a sentence with no full stop, for the caller to free.
 */
char *state_guard_check(struct state_guard *guard, const struct file_change *change);

/* After the command has ended: lets later runs recognise the state that this one leaves. */
void state_guard_write_receipts(struct state_guard *guard);

/* Does nothing to a zeroed one. */
void state_guard_close(struct state_guard *guard);
