/* What the commands share. */
#pragma once

#include "scenario/scenario.h"

enum exit_code {
    EXIT_UNMET = 123, /* an expectation failed, or a rule never fired */
    EXIT_TIMED_OUT = 124,
    EXIT_OWN_ERROR = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

/* Texts point into the command line. */
struct options {
    const char *scenario, *expect_failure, *report, *bind, *dir, *out, *shard, *accept;
    const char *controller, *parameters, *api_version;
    int64_t repeat, port, timeout_ms, jobs, max_runs;
    bool scratch, unguarded, fast_forward, real_time, resume, keep_output;
    json_t *allowed_hosts, *excluded, *upstreams, *manifests, *only, *skip,
        *plans; /* arrays of strings */
    struct overrides overrides;
    json_t *operands;   /* strings before "--" */
    char **command;     /* after "--"; ends in NULL */
    int command_output; /* a descriptor for all that it prints, or 0 for Raceway's own streams */
    /* Optional: the scratch copies that several runs share. Without, a run makes its own. */
    const struct scratch *shared_scratch;
};

struct command {
    const char *name, *usage, *summary;
    const char *const *options; /* the long names that it takes, ending in NULL */
    size_t max_operands;
    bool takes_command;
    int (*run)(const struct options *options);
};

extern const struct command run_command, serve_command, explore_command, scenarios_command,
    envtest_command, check_broker_command, check_command, schema_command, guard_command;

/* Prints "raceway: MESSAGE" to standard error, safe for a terminal. Returns EXIT_OWN_ERROR. */
int complain(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same for what is no error. */
#define inform(...) ((void)complain(__VA_ARGS__))
