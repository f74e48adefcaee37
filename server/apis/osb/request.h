/* The routes, and a request once it is decoded, which is `call->detail`.
 *
 * `call->params` holds the body of a PUT or PATCH, or else the query; then `instance_id` and
 * `binding_id` from the path, and for a write `accepts_incomplete`. Fields that are null, or newer
 * than the request's version, are left out. */
#pragma once

#include "apis/osb/broker.h"
#include "core/call.h"

enum osb_action {
    ACTION_NONE,
    ACTION_CREATE,
    ACTION_UPDATE,
    ACTION_DELETE,
    ACTION_FETCH,
    ACTION_POLL,
};

struct osb_field {
    const char *key;
    json_type type; /* a string, which cannot be empty, or an object */
    bool required;
    int since;
    const struct osb_field *members;
};

struct osb_route {
    const char *operation, *method;
    enum osb_target target;
    enum osb_action action;
    int since;
    const struct osb_field *fields;
    void (*handle)(struct call *call);
    const char *section; /* of the specification */
};

/* Ends in a zeroed route. */
extern const struct osb_route osb_routes[];

enum effect osb_route_effect(const struct osb_route *route);

enum osb_login {
    LOGIN_GOOD,
    LOGIN_MISSING,
    LOGIN_WRONG,
};

struct osb_request {
    const struct osb_route *route; /* NULL if there is none */
    int stated_version;            /* from osb_version_parse */
    int version;                   /* to answer in: the stated one, or else the newest */
    enum osb_login login;
    bool accepts_incomplete;
    bool has_empty_id;
    bool passes_limit; /* one of Raceway's own, which is no fault of the client's */
    char *flaw;        /* what is malformed or missing, or NULL; it quotes no value */

    /* Of a write, for the report on the client. */
    uint64_t hash;
    bool repeats; /* the last write, which has worked or may yet */
    bool hasty;   /* follows ConcurrencyError at once, with the client's own operation unfinished */
};

static inline struct osb_request *osb_request_of(const struct call *call)
{
    return call->detail;
}

/* Fills in the call and its detail, and refuses nothing. */
void osb_read_request(struct call *call);

/* Also refuses a request for its credentials, version or flaw, so that no rule is spent on it. */
void osb_decode(struct call *call);

/* Adds the headers that go with every answer. */
void osb_finish_response(struct call *call);

/* A new string: INSTANCE/BINDING, with any % or / in the instance's id percent-encoded. */
char *osb_binding_name(const char *instance_id, const char *binding_id);

bool osb_names_app(const json_t *params);
