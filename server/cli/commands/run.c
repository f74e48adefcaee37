#include <inttypes.h>

#include "base/read.h"
#include "base/value.h"
#include "cli/run/report.h"
#include "cli/run/run.h"
#include "cli/scratch/scratch.h"

static int run_repeatedly(const struct runtime *runtime, const struct options *options,
                          struct interrupts *interrupts)
{
    json_t *fingerprints = json_object();
    int64_t runs = 0, failed = 0, as_expected = 0;
    int status = EXIT_SUCCESS;
    while (runs < options->repeat) {
        struct run_result result = run_once(runtime, options, interrupts, runs + 1);
        if (status == EXIT_SUCCESS || !result.judged)
            status = result.status;
        if (!result.judged)
            break;
        runs++;
        failed += result.failed;
        as_expected += result.failed && result.status == EXIT_SUCCESS;
        value_count(fingerprints, result.fingerprint, 1);
    }
    size_t distinct = json_object_size(fingerprints);
    char *expected = xasprintf(" (%" PRId64 " as expected)", as_expected);
    if (runs > 0)
        inform("%" PRId64 " of %" PRId64 " run%s failed%s; %zu distinct fingerprint%s", failed,
               runs, runs == 1 ? "" : "s", options->expect_failure != NULL ? expected : "",
               distinct, distinct == 1 ? "" : "s");
    free(expected);
    json_decref(fingerprints);
    return status;
}

static int run_in_shared_scratch(const struct runtime *runtime, struct options options,
                                 struct interrupts *interrupts)
{
    struct scratch scratch;
    options.shared_scratch = &scratch;
    int status = scratch_open(&scratch, &options) ? run_repeatedly(runtime, &options, interrupts)
                                                  : EXIT_OWN_ERROR;
    scratch_close(&scratch);
    return status;
}

static int run(const struct options *given)
{
    /* Waiting for a controller to come to rest takes minutes. */
    struct options chosen = *given, *options = &chosen;
    chosen.fast_forward = !given->real_time && (given->fast_forward || given->controller != NULL);
    if (options->report != NULL && !report_prepare(options->report))
        return EXIT_OWN_ERROR;
    struct runtime runtime;
    int status = EXIT_OWN_ERROR;
    if (runtime_open(&runtime, json_string_value(json_array_get(options->operands, 0)), options)) {
        struct interrupts interrupts;
        interrupts_catch(&interrupts, runtime.base);
        status = options->repeat > 0 ? run_in_shared_scratch(&runtime, *options, &interrupts)
                                     : run_once(&runtime, options, &interrupts, 0).status;
        interrupts_release(&interrupts);
        interrupts_pass_on(&interrupts);
    }
    runtime_close(&runtime);
    return status;
}

const struct command run_command = {
    .name = "run",
    .usage = "[SCENARIO] [OPTION...] -- COMMAND...",
    .summary =
        "Run COMMAND against a fresh server, and print a verdict.\n"
        "SCENARIO is a file or a built-in name. Without one, every API behaves correctly.\n\n"
        "If COMMAND fails, Raceway exits with its status. The other statuses are 123 if an\n"
        "expectation failed or a rule never fired, 124 after --timeout, 125 if the run could not\n"
        "be judged, and 126 or 127 if COMMAND could not be started.",
    .options =
        WORDS("--repeat", "--scratch", "--exclude", "--expect-failure", "--report", "--timeout",
              "--allow-host", "--unguarded", "--fast-forward", "--controller", "--real-time",
              "--upstream", "--apply", "--seed", "--lag", "--conflict-on-duplicate"),
    .max_operands = 1,
    .takes_command = true,
    .run = run,
};
