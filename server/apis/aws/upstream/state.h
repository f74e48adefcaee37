/* What the parts of the AWS proxy share: its state, and each call's detail. */
#pragma once

#include "apis/aws/models/identify.h"
#include "apis/aws/service.h"
#include "core/upstream.h"

/* The API's own collections, through which a lag reaches an upstream. A call asks its view for an
 * entry, and gets a stale answer if the view is kept from the entry's last change. */
#define PROXY_NEW_OBJECTS "aws.new-objects" /* see twin.h */
#define PROXY_ANSWERS "aws.answers"         /* see replay.h */

enum { PROXY_MAX_MENTIONS = 8 };

struct proxy {
    struct aws *built_in; /* for its settings */
    size_t resets_done;
    struct collection *new_objects, *answers;
    struct map services;
    json_t *error_codes; /* see proxy_keep_error_code */

    /* For turns.h. */
    struct list waiting;
    size_t under_way;
    bool one_is_alone;

    /* For twin.h: the text of every write so far, and of its answer. */
    struct buffer written;
    bool has_written_too_much;
};

/* What clients have done with one service in one region. */
struct proxy_service {
    const char *region;
    struct map aliases;
    json_t *last_numbers; /* by noun, of the objects that have no name */
    struct map reads;
    struct list reads_by_age; /* the least recent first */
};

enum turn {
    TURN_NONE,
    TURN_WAITING,
    TURN_TAKEN,
};

enum probe_round {
    PROBE_BEFORE,
    PROBE_AFTER,
    PROBE_AGAIN, /* for those that differ: an answer may change by itself, with the time or chance
                  */
};

struct proxy_call {
    struct aws_call aws; /* first, so that aws_refuse takes this too */
    struct call *call;
    struct aws_request request;
    struct proxy_service *service;
    int64_t asked_ms;

    /* Set by objects.h. */
    const char *verb;           /* static; empty if it is not a usual one */
    char noun[MODEL_NAME_SIZE]; /* singular, in lower case */
    bool names_own_object;      /* its first object is one of its noun, not a parent */
    char *given_name;           /* of the object that it creates, as the request has it */
    size_t given_name_start;    /* of the part that stands in one piece on the wire */
    int64_t number;             /* of the object that it creates without a name, until it has */

    /* Set by turns.h. */
    struct link link;
    enum turn turn;
    bool alone;

    /* Set by twin.h. */
    const struct alias *mentions[PROXY_MAX_MENTIONS];
    size_t mention_count, next_mention;
    char *twin;
    bool had_twin; /* it was possible to hide one of them */

    /* Set by replay.h. */
    struct probe *probes;
    size_t probe_count, next_probe;
    enum probe_round probe_round;
};

static inline struct proxy *proxy_of(const struct call *call)
{
    return call->state;
}

static inline struct proxy_call *proxy_detail(const struct call *call)
{
    return call->detail;
}

/* A copy that lives as long as the state, since calls only borrow their code. NULL for NULL, and
 * once an upstream has made up too many. */
const char *proxy_keep_error_code(struct proxy *proxy, const char *code);

/* The built-in API's rows for the call's service and operation, or NULL. */
const struct aws_service *proxy_built_in_service(const struct proxy_call *detail);
const struct aws_operation *proxy_built_in(const struct proxy_call *detail);
