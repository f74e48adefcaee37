/* What an API provides. It knows no fault and no scenario: it decodes requests into calls, and
 * answers them correctly from the view it is given. Fields marked optional may be NULL. */
#pragma once

#include "base/node.h"
#include "core/call.h"
#include "core/traits.h"

/* The code that every API's `refuse` takes to mean its own "this already exists" for the call. */
#define API_ERROR_DUPLICATE "duplicate"
#define API_ERROR_UNAVAILABLE "ServiceUnavailable"

/* The `caller` of the calls that the process of --controller makes. */
#define CALLER_CONTROLLER "controller"

struct api {
    /* The scenario's key for this API's settings. */
    const char *name;
    size_t detail_size;
    /* Its calls carry those of other APIs. Only a glob that starts with its name matches them. */
    bool underlying;
    const struct api_traits *traits; /* optional */

    /* See upstream.h. The first is optional, and the second is set only in a copy that forwards. */
    const struct api_proxy *proxy;
    const struct upstream *upstream;
    /* Only the upstream knows what exists, so a scenario can neither set that nor test it. */
    bool state_is_unknown;

    /* Reads the settings (NULL if none; read.h has the readers), fills the store with what exists
     * at first, and returns the API's state. `stop` follows even after a problem. */
    void *(*start)(struct world *world, const struct node *settings, struct problem *problem);
    void (*stop)(void *state);

    /* APIs are asked in turn, and the first to claim a request gets it. Do not rely on the body.
     * The last API gets all the rest, and needs none. */
    bool (*claims)(const struct http_request *request);

    /* Fills in what call.h lists, and changes nothing. For a request that makes no sense, it also
     * sets the response; then no rule applies and `handle` is skipped. Other refusals belong in
     * `handle`, which may run much later: keep no pointer into the store. An oversized request is
     * refused here. The one write allowed, here and in `compose`, is to store and publish what
     * counts as having existed from the start, such as a region's default VPC, when it is first
     * needed. */
    void (*decode)(struct call *call);

    /* Sets the response, and `error` for a refusal, which must leave the store as it was. */
    void (*handle)(struct call *call);

    /* Sets an empty response to the API's own error for a decoded call. `code` is one of
     * `list_errors` as spelt there, or API_ERROR_DUPLICATE. Without a `message`, use the wording
     * that the real service has for the call's object. Every API also takes API_ERROR_UNAVAILABLE
     * with a message, even for a call that it could not decode. */
    void (*refuse)(struct call *call, const char *code, const char *message);

    /* Optional. Told of each client's call once it is decoded, before any rule can park it. */
    void (*arrive)(const struct call *call);

    /* Optional. Told of each client's call once its answer is final, whoever made that answer. */
    void (*observe)(const struct call *call);

    /* Optional. Frees what `detail` owns, and closes a stream's feed and timers. */
    void (*release)(struct call *call);

    /* Append, as strings, the names that scenarios may use. */
    void (*list_operations)(void *state, json_t *names);
    void (*list_errors)(json_t *codes);
    void (*list_kinds)(void *state, json_t *kinds); /* of the collections that clients create in */
    void (*list_findings)(json_t *ids);             /* optional */

    /* Optional. New settings under which a scenario can name the kinds that clients have added, or
     * NULL if there are none. */
    json_t *(*additions)(void *state);

    /* Builds the request that an all-powerful client would send for `given` and `interleave`.
     * `operation` is as listed; `with` is an object, borrowed. `beside` is the client's call that
     * an interleaved one goes with, or NULL. Returns NULL, or a message for the caller to free if
     * `with` cannot make such a request. */
    char *(*compose)(void *state, const char *operation, json_t *with, const struct call *beside,
                     struct http_request *request);

    /* Optional, and of one API only: how it reads the files of --apply. */
    const struct manifest_format *manifests;

    /* Sets, as strings, the variables that point a client here, and the contents of the files it
     * needs in the endpoint's folder, by file name. A variable that is set to null is left as the
     * user has it. */
    void (*describe)(void *state, json_t *variables, json_t *files);

    /* Optional. Replaces some of those variables, so that a process calls as CALLER_CONTROLLER. */
    void (*describe_controller)(void *state, json_t *variables);

    /* Globs, ending in NULL, of inherited variables that could lead a client to the real service.
     */
    const char *const *sealed_variables;

    /* Optional. Whether this API stands in for a host that a client asks the proxy for. */
    bool (*serves_host)(const char *host);

    /* Optional. Whether the text is, or holds, an id that this API makes and no real service does.
     */
    bool (*owns_id)(const char *id);

    /* Optional. Adds, with api_add_finding, what it has to say of the client so far; changes
     * nothing.
     */
    void (*audit)(void *state, json_t *findings);
};

enum finding_level {
    FINDING_NOTE,    /* breaks no rule */
    FINDING_WARNING, /* against a SHOULD */
    FINDING_BREACH,  /* against a MUST */
};

/* Their names, ending in NULL. */
extern const char *const api_finding_levels[];

/* `id` is a stable dotted name for expectations to match, such as "osb.duty.operation". Findings
 * get published: the message must hold no secret. The new object may be given
 * the "section" of a specification, and the numbers of the "calls" that show it. */
json_t *api_new_finding(const char *id, enum finding_level level, const char *object,
                        const char *message);

/* Appends such a finding. */
void api_add_finding(json_t *findings, const char *id, enum finding_level level, const char *object,
                     const char *message);
