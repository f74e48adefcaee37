/* What each call of a client changed and consulted, which tells where a fault could matter. Only
 * `explore` asks for one. It holds names and hashes, and no body. */
#pragma once

#include "core/records/write_history.h"

enum {
    TRACE_MAX_CALLS = 100000,
    TRACE_MAX_CONSULTED = 100, /* by one call as one observer; a list starts with the first name */
};

struct trace *trace_new(void);

/* The handler has run, any lag is in place, and the writes are not yet published. */
void trace_effect(struct trace *trace, const struct call *call);

/* `faults`, borrowed, names the rules that touched the call, or is NULL. */
void trace_answer(struct trace *trace, const struct call *call, enum repetition repetition,
                  json_t *faults);

/* A new array of the answered calls, in order of arrival. Objects go by their keys. Each has:
 *
 *   "number"      as in the call
 *   "overlap"     the number of the last call that had arrived when this one was answered
 *   "call", "effect", "objects", "status", "lost", "streams", "repetition", "faults"
 *   "changes"     objects, each with the effect that the call had on it
 *   "consulted"   observers that can be served stale data, each with the changed objects it read */
json_t *trace_calls(const struct trace *trace);

/* Before the store is freed. Accepts NULL. */
void trace_free(struct trace *trace);
