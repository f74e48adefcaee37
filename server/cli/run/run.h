/* One run of the command against a fresh server. */
#pragma once

#include "cli/run/controller.h"
#include "cli/run/expected_failure.h"
#include "cli/run/safety.h"
#include "core/ids.h"

struct run_result {
    int status;  /* what `run` would exit with */
    bool judged; /* false if Raceway or the start of the command failed, or it was interrupted */
    bool failed; /* by the command's status, the verdict or the timeout */
    char fingerprint[ID_HEX_SIZE];
};

/* `number` counts from 1 under --repeat, and is 0 otherwise. Prints the verdict. */
struct run_result run_once(const struct runtime *runtime, const struct options *options,
                           struct interrupts *interrupts, int64_t number);

/* The same in steps, for a caller that may execute the command more than once. It cannot be moved.
 */
struct run {
    const struct runtime *runtime;
    const struct options *options;
    struct interrupts *interrupts;
    int64_t number;
    struct instance instance;
    struct scratch own_scratch;
    struct scratch_copy copy;
    struct safety safety;
    struct expected_failure expected;
    struct fast_forward *fast_forward;
    const char *obstacle; /* why it cannot be fast-forwarded, if that has spoilt it */
    struct process_tree tree;
    struct controller controller;
    bool given_up;
    json_t *verdict; /* of the last execution, or NULL */
};

/* Complains and returns false on failure. Close it in any case. */
bool run_open(struct run *run, const struct runtime *runtime, const struct options *options,
              struct interrupts *interrupts, int64_t number);

/* Runs the command, with any controller, and prints the verdict. */
struct run_result run_execute(struct run *run);

/* Ends the command as its timeout would. `context` is the struct run. */
void run_give_up(void *context);

/* Of an execution that has left a verdict. Complains and returns false on failure. */
bool run_write_report(const struct run *run, const struct run_result *result, const char *folder);

void run_close(struct run *run);
