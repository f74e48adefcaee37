/* One run of an exploration, and what the process that makes it has to decide. */
#pragma once

#include "explore/batch.h"
#include "explore/judge/damage.h"

enum purpose {
    PURPOSE_CLEAN,
    PURPOSE_SEARCH,
    PURPOSE_CONFIRM, /* one fault alone, which is blamed for a run that went wrong */
};

enum second_run {
    SECOND_RUN_NEVER,
    SECOND_RUN_AFTER_FAILURE, /* if the only fault has fired */
    SECOND_RUN_AFTER_SUCCESS,
};

struct experiment {
    int64_t number; /* from 1 */
    enum purpose purpose;
    struct batch batch;
    json_t *rule_names; /* one for each fault */
    size_t own_rules;   /* how many the user's scenario has; those of the faults follow them */
    char *scenario;
    struct list expected_damage; /* which the scenario has expectations against */
    enum second_run second_run;
    /* An upstream may break at any time, and any fault would then seem to break the client. So if
     * this scenario is set, a run that ends in failure counts only if one under it then passes. */
    const struct buffer *control_scenario;

    /* When the command counts as hung; 0 for never. The last two are set together. */
    int64_t timeout_ms;        /* of wall time */
    int64_t client_timeout_ms; /* on the client's clock, which may be fast-forwarded */
    uint64_t max_calls;
};

/* Whether the fault at this index of the batch has fired. `rules` are those of the verdict. */
bool experiment_has_fired(const struct experiment *experiment, size_t index, json_t *rules);

/* Whether the command is to run again. If so, the faults are taken out of the engine. */
bool experiment_prepare_second_run(const struct experiment *experiment, json_t *verdict,
                                   struct engine *engine);

/* `verdict` is that of the second run, if there was one. */
bool experiment_needs_control_run(const struct experiment *experiment, json_t *verdict);

/* The name of the finding that this run may give, for the caller to free; NULL if it gives none. */
char *experiment_finding_name(const struct experiment *experiment, json_t *verdict);

void experiment_free(struct experiment *experiment);
