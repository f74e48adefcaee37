/* All that `explore` learns from one run, as JSON, since each run has a process of its own:
 *
 *     "verdict"      with its "command"
 *     "calls"        the trace
 *     "state"        the field checksums of each object at the end, by its key
 *     "operations"   the names that a scenario may use, given these
 *     "settings"     for the kinds that the client has added
 *     "timed"        whether time passes by itself
 *
 * The runner adds:
 *
 *     "ms", "output" how long the command took, and the end of what it printed
 *     "restarted"    whether it replaced the run through the control API, so that the rest is
 * partial
 *
 * A key is "KIND NAME". */
#pragma once

#include "base/value.h"
#include "engine/engine.h"

/* A new object. The engine must have kept a trace. */
json_t *evidence_of(const struct engine *engine, json_t *verdict);

static inline const char *key_name(const char *key)
{
    return strchr(key, ' ') + 1;
}

/* A new string. */
json_t *key_kind(const char *key);

/* Counts the key under its kind, and returns that count. */
json_int_t key_count_kind(json_t *counts, const char *key);

/* The key of the traced call's main object. */
const char *traced_call_subject(json_t *call);

/* Whether the client got an answer that is no refusal. */
bool traced_call_succeeded(json_t *call);
