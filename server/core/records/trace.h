/* What each call of a client changed and consulted, which tells where a fault could matter. Only
 * `explore` asks for one. It holds names and hashes, and no body. */
#pragma once

#include "core/controller.h"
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

/* One answered call. Objects go by their keys, "KIND NAME". */
struct traced_call {
    json_int_t number;
    json_int_t overlap;    /* the number of the last call that had arrived when this was answered */
    json_int_t at_ms;      /* when it was answered, on the scenario's clock */
    json_int_t skipped_ms; /* how much of that time was fast-forwarded */
    const char *operation;
    const char *error;   /* the API's code for a refusal, or "" */
    const char *subject; /* the first of its objects */
    int status;
    enum effect effect;
    enum repetition repetition;
    enum caller_role role;
    bool lost, streams;
    json_t *objects;
    json_t *faults;    /* the names of the rules that touched it */
    json_t *changes;   /* by key, the effect that the call had on the object */
    json_t *consulted; /* by observer that can be served stale data, the set of keys that it read */
};

/* A new array of the answered calls in order of arrival, in a form that can pass to another
 * process. */
json_t *trace_pack(const struct trace *trace);

/* Reads one item of that array, from which `call` then borrows. False if it is not one. */
bool traced_call_unpack(json_t *packed, struct traced_call *call);

/* Whether the client got an answer that is no refusal. */
static inline bool traced_call_succeeded(const struct traced_call *call)
{
    return call->status < 400 && !call->lost;
}

static inline bool traced_call_changed(const struct traced_call *call)
{
    return json_object_size(call->changes) > 0;
}

/* Before the store is freed. Accepts NULL. */
void trace_free(struct trace *trace);
