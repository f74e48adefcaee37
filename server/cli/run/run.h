/* One run of the command against a fresh server. */
#pragma once

#include "cli/run/instance.h"
#include "cli/supervisor/interrupts.h"
#include "core/ids.h"

struct run_result {
    int status;  /* what `run` would exit with */
    bool judged; /* false if Raceway or the start of the command failed, or it was interrupted */
    bool failed; /* by the command's status, the verdict or the timeout */
    bool needs_real_time; /* it was not judged, since it cannot be fast-forwarded */
    char fingerprint[ID_HEX_SIZE];
    json_t *evidence; /* of a judged run that was traced; the caller's */
};

/* `number` counts from 1 under --repeat, and is 0 otherwise. Prints the verdict. */
struct run_result run_once(const struct runtime *runtime, const struct options *options,
                           struct interrupts *interrupts, int64_t number);
