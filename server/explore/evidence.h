/* All that `explore` learns from one run. An object goes by its key, "KIND NAME". */
#pragma once

#include "base/value.h"
#include "control/simulator.h"

struct evidence {
    int status; /* the command's */
    bool timed_out;
    bool passed;    /* the verdict did */
    bool restarted; /* the command replaced the scenario through the control API */
    bool timed;     /* time passes by itself */
    bool fast_forwarded, has_controller;
    bool restless;       /* the controller never came to rest */
    bool waited_longest; /* since an expectation was not met when it first came to rest */
    json_int_t seed;
    json_int_t open_window_ms; /* the length of the longest that was still open at the end, or 0 */

    struct traced_call *calls;
    size_t call_count;
    json_t *state;      /* by key, the field checksums of each object at the end */
    json_t *operations; /* the set of the called ones that a scenario may name */
    json_t *settings;   /* which it needs to name the kinds that the client has added */
    json_t *rules, *expectations, *api_findings; /* as in the verdict */

    /* Whoever made the run sets these three, which the evidence then owns. */
    int64_t wall_ms;
    char *output; /* the end of what the command printed, or NULL */
    /* The command was run a second time on the same server. These calls include the first run's. */
    struct evidence *second;

    json_t *packed;
    int references;
};

/* Declares `call` and visits each traced call of a run. */
#define CALL_EACH(call, run)                                                                       \
    for (const struct traced_call *(call) = (run)->calls;                                          \
         (call) < (run)->calls + (run)->call_count; (call)++)

/* A new value that can pass to another process. The engine must have kept a trace, and the verdict
 * must have its "command". */
json_t *evidence_pack(const struct simulator *simulator, json_t *verdict);

/* The caller releases the result, which is NULL if `packed` is not from evidence_pack. */
struct evidence *evidence_unpack(json_t *packed);

struct evidence *evidence_acquire(struct evidence *evidence);

/* Accepts NULL. */
void evidence_release(struct evidence *evidence);

static inline bool evidence_hung(const struct evidence *evidence)
{
    return evidence->timed_out || evidence->restless;
}

static inline bool evidence_command_failed(const struct evidence *evidence)
{
    return evidence->status != 0 || evidence_hung(evidence);
}

static inline const char *key_name(const char *key)
{
    return strchr(key, ' ') + 1;
}

/* A new string. */
json_t *key_kind(const char *key);

bool key_has_same_kind(const char *key, const char *other);

/* Counts the key under its kind, and returns that count. */
json_int_t key_count_kind(json_t *counts, const char *key);
