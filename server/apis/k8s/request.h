/* What a request asks for: the detail of a Kubernetes call. */
#pragma once

#include "apis/k8s/auth/auth.h"
#include "apis/k8s/cluster.h"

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
    json_t *query;                   /* NULL if there is none */
    json_t *body_problem;            /* why the body is not in the call's params, as a Status */
    bool dry_run;
    char *generated_name;
    struct watch *watch;

    char *text;    /* holds the strings above */
    json_t *parts; /* so does this */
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

/* The API's decode, and what frees its results. */
void request_decode(struct call *call);
void request_free(struct request *request);
