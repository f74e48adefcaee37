/* What a request asks for: the detail of a Kubernetes call. */
#pragma once

#include "apis/k8s/cluster.h"
#include "apis/k8s/schema/schema.h"
#include "apis/k8s/table/table.h"

struct user {
    json_t *info;         /* a UserInfo: username, uid, groups, extra; NULL for bad credentials */
    json_t *impersonator; /* who really sent the request, if it has impersonation headers */
};

struct verb {
    const char *name, *method;
    bool names_object; /* as opposed to a collection */
    enum effect effect;
    /* Answers the call, or returns a refusal. */
    json_t *(*handle)(struct call *call);
};

struct request {
    /* What the authorizer is asked. None is NULL: an absent one is "". For a non-resource request,
     * the verb is the method in lower case and only the path is set beside it. */
    bool is_resource;
    const char *verb, *path;
    const char *group, *version, *plural, *subresource;
    const char *namespace; /* of a Namespace, its own name */
    const char *name;      /* "" for a create; of a list or watch, the one that it selects */
    struct user user;

    const struct resource *resource; /* NULL if there is no such resource */
    bool names_object;               /* the path goes on beyond the collection */
    bool names_namespace;            /* the path leads through a namespace */
    bool goes_beyond;                /* it goes on beyond the subresource */
    const struct verb *handler;      /* NULL for a method that has no verb */
    json_t *query;                   /* NULL if there is none */
    const struct kind *body_kind;    /* what the body has been decoded as, into the call's params */
    struct decoding decoding;        /* what came of that */
    bool dry_run;
    char *generated_name;
    json_t *agent; /* the User-Agent's first part, once a write has asked */
    struct watch *watch;

    /* Kept while the handler waits for webhooks; see admission/webhook.h. */
    struct webhook_calls *webhook_calls;
    json_t *mutating_webhooks, *validating_webhooks;
    uint64_t listed_revision;

    struct presentation presentation; /* set before a resource's handler runs */

    char *text, *selected_name, *body_version; /* hold the strings above */
};

static inline struct request *request_of(const struct call *call)
{
    return call->detail;
}

static inline struct cluster *cluster_of(const struct call *call)
{
    return call->state;
}

/* The query parameter, or "". */
const char *request_option(const struct request *request, const char *name);

/* Whether a query parameter is there and is not "false" or "0". */
bool request_flag(const struct request *request, const char *name);

/* The object that the path names, if the call's view has it: the truth, for a write to build on. */
json_t *request_target(struct call *call);

/* The name that a new object has, or gets from its generateName; or "". */
const char *request_new_name(struct call *call, json_t *object);

/* Sets the request's resource, which may have been defined while the call was held. */
void request_find_resource(struct call *call);

/* The refusal of a name that cannot stand in a path, or NULL. */
json_t *request_check_name(const char *name);

/* A write of the object that the call names, as yet without `object` and `old`. */
struct write write_begin(struct call *call);

void request_free(struct request *request);
