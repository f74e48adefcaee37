/* What an AWS service is made of, and what its handlers can rely on. */
#pragma once

#include "apis/aws/region.h"
#include "apis/aws/scope.h"
#include "apis/aws/shape.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"

#define AWS_ACCOUNT "000000000000"

enum { AWS_MAX_PAGE_SIZE = 400 };

/* The API's state. */
struct aws {
    struct world *world;
    struct map regions;
    struct aws_region *home; /* for clients and scenarios that name no other */
    bool quotas;
    size_t page_size;
    json_t *unserved; /* how often clients called each operation that is not implemented */
};

/* A kind of resource that clients create. */
struct aws_kind {
    const char *collection; /* without the region */
    const char *noun;       /* as in messages */
    const char *arn_type;
    const char *arn_key;   /* the member that holds the ARN, in a request or a description */
    const char *list_key;  /* the member of a result that holds descriptions */
    const char *missing;   /* the error code for one that is not there */
    const char *duplicate; /* and for one that is there already */
    bool is_global;        /* its collection has no region */
};

struct aws_error {
    const char *code;
    int status;
    const char *message; /* for when nothing more exact is known */
};

struct aws_operation {
    const char *name;
    enum effect effect;
    const struct aws_kind *kind; /* of what it is about, if that is fixed */
    const struct field *input;
    /* Gets parameters that fit `input`. Setting no response means an empty result. */
    void (*handle)(struct call *call);
    /* Optional. Adds the call's object, where no single parameter names it. */
    void (*concern)(struct call *call);
    /* Optional. The error code for a repeat of this call, where it is not its kind's. */
    const char *duplicate;
};

/* The names with which a service pages its lists. */
struct aws_paging {
    const char *size, *marker, *next_marker;
    const char *error;     /* the code for a marker that is not valid */
    bool only_if_asked;    /* without a size, a list comes whole */
    const char *truncated; /* a flag in the result that more follows; may be NULL */
};

/* Arrays end in a zeroed item. Everything from `errors` on is optional. */
struct aws_service {
    const char *prefix; /* of its operations' names */
    const char *signing_name, *version, *xml_namespace;
    bool cached;
    const struct aws_operation *const *operations; /* tables of them */
    const struct aws_error *errors;
    enum aws_protocol protocol;
    const struct aws_kind *const *kinds;
    const struct aws_paging *paging;
    /* Adds the call's objects, or refuses it for an identifier that is not well-formed. */
    void (*concern)(struct call *call);
    /* Refuses the call in words about its object; false if there are none for this code. */
    bool (*refuse)(struct call *call, const char *code);
    /* The ARN of the resource that a scenario names, as a new string; or NULL and a message for the
     * caller to free. */
    json_t *(*arn_of)(struct aws_region *region, const struct aws_kind *kind, const char *name,
                      char **message);
};

/* A call's `detail`. The service and operation are NULL only in a call refused while decoding. */
struct aws_call {
    enum aws_protocol protocol;
    struct aws_region *region;
    const struct aws_service *service;
    const struct aws_operation *operation;
    bool unserved; /* refused for asking what is not implemented */
};

extern const struct aws_service *const aws_services[];

/* The service's operation of that name, or NULL. */
const struct aws_operation *aws_find_operation(const struct aws_service *service, const char *name);

static inline struct aws_call *aws_detail(const struct call *call)
{
    return call->detail;
}

static inline const struct aws *aws_settings(const struct call *call)
{
    return call->state;
}

/* An account's quotas can be raised, so a scenario's own calls may go past them. */
static inline bool aws_quotas_apply(const struct call *call)
{
    return aws_settings(call)->quotas && !call->from_scenario;
}

/* The collection of that kind in the call's region. */
static inline struct collection *aws_collection(const struct call *call, const char *kind)
{
    return region_collection(aws_detail(call)->region, kind);
}
