/* A call is a request once its API has decoded it: all that faults, expectations and the journal
 * know of it. The call owns everything it points to, except where noted. */
#pragma once

#include "core/http.h"
#include "core/view.h"
#include "core/world.h"

struct call;
struct pipeline;
struct service;

enum effect {
    EFFECT_READ,
    EFFECT_CREATE,
    EFFECT_UPDATE,
    EFFECT_DELETE,
};

enum { CALL_OPERATION_SIZE = 160 };

/* What a call concerns. For a stored object, this is its address in the store. */
struct object {
    struct collection *collection; /* the store's */
    const char *name;              /* lives in `key` */
    char *key;                     /* kind, space, name */
};

/* Goes on with a handler's work. The answer is freed afterwards. */
typedef void call_continuation(struct call *call, struct outbound_answer *answer);

struct call {
    struct world *world; /* borrowed */
    const struct api *api;
    void *state;        /* what the API's start returned */
    void *detail;       /* `detail_size` zeroed bytes for the API's own use */
    uint64_t number;    /* in order of arrival, from 1 */
    bool from_scenario; /* made by the scenario, not by a client: it sees the truth */
    struct http_request request;

    /* Set by the API's decode. */
    char operation[CALL_OPERATION_SIZE];
    enum effect effect;
    bool cached; /* the real service can serve this call stale data */
    char *caller;
    json_t *params; /* the request as `where` and `duplicate` see it; not changed after decode */
    struct object *objects;
    size_t object_count;
    /* Optional fields for the journal. Journals get published: copy in only what is listed as
     * harmless, never a whole body. */
    json_t *noted;

    /* What stands for the object of an operation with OBJECT_FORM_PATH. It lives in `request`. */
    const char *path;

    /* A rule may hide what this write changes, or `explore` wants to know who would notice. */
    bool may_lag;

    /* What the handler reads through; ready when it runs. */
    struct view view;
    struct scan_budget budget;

    /* The answer. */
    struct http_response response;
    const char *error; /* the API's code for a refusal; static */
    bool streaming;    /* set by a handler to keep the response open */
    bool lost;         /* the client did not get the answer; known by the time of `observe` */
    void (*flush)(struct call *call);

    struct pipeline *pipeline; /* that takes it through the rules, or NULL; not for APIs */
    /* Set by an owner that can let the call wait: call_handle is due again. */
    void (*wake)(struct call *call);
    struct outside_wait *question; /* while it waits for an outside answer */
};

/* Joins the parts with dots, as in "k8s", "secrets", "get". `last` may be NULL. */
void call_name(struct call *call, const char *prefix, const char *middle, const char *last);

/* Adds an object, unless it is already there. The first is the call's main subject. A list
 * concerns its namespace, or "". A call that names none concerns its API as a whole, under the
 * name "". */
void call_concerns(struct call *call, struct collection *collection, const char *name);

/* The call's view for a side check, such as OBSERVER_AUTHORIZER, that the real service caches. */
struct view call_view_as(struct call *call, const char *observer);

/* Replaces whatever answer the call has with an error of its API; see `refuse` in api.h. */
void call_refuse(struct call *call, const char *code, const char *message);

/* For a streaming call: sends what has since been appended to the response's body. */
void call_flush(struct call *call);

/* Flushes and ends the stream. The call is released in a later step, never from inside this. */
void call_end_stream(struct call *call);

/* Has the service decode `request`, which the call takes over. `call` is zeroed but for
 * `from_scenario`.
 */
void call_decode(struct call *call, const struct service *service, struct http_request *request);

/* Runs the API's handler, unless decoding has answered already; after `wake`, its continuation. A
 * read that scans more than there is memory to answer with is refused. */
void call_handle(struct call *call);

/* For a handler or a continuation, as its last act: sends a request, and has `next` go on with the
 * answer in a later step. Other calls are served meanwhile, so keep no pointer into the store, and
 * write in the last step only. If the call cannot wait, as a scenario's own cannot, `next` runs at
 * once with OUTBOUND_NOT_SENT. */
void call_ask(struct call *call, const struct outbound_request *request, call_continuation *next);

/* As call_ask, but sends nothing: the API itself ends the wait, with call_resume. That does nothing
 * if the wait has been given up. */
void call_wait(struct call *call, call_continuation *next);
void call_resume(struct call *call);

/* Gives up the wait for an outside answer, and any later one. */
void call_stop_asking(struct call *call);

/* Frees what the call owns, not the call itself. */
void call_free(struct call *call);
