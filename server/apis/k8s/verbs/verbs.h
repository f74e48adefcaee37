/* The verbs, each written once for every kind. */
#pragma once

#include "apis/k8s/request.h"

struct verb {
    const char *name, *method;
    bool names_object; /* as opposed to a collection */
    enum effect effect;
    /* Answers the call, or returns a refusal. */
    json_t *(*handle)(struct call *call);
};

/* Both may give NULL. */
const struct verb *verb_named(const char *name);
const struct verb *verb_for(const char *method, bool names_object);

/* The verbs that a kind takes, or one of its subresources; ending in NULL. */
const char *const *verbs_of(const struct kind *kind, const struct subresource *subresource);

/* Answers an authorized request for a resource. */
void verbs_handle(struct call *call);

json_t *verb_get(struct call *call);
json_t *verb_list(struct call *call);
json_t *verb_watch(struct call *call);
json_t *verb_create(struct call *call);
json_t *verb_update(struct call *call);
json_t *verb_patch(struct call *call);
json_t *verb_delete(struct call *call);
json_t *verb_delete_collection(struct call *call);

/* Answers a watch with one ERROR event. Takes over the status. */
void watch_refuse(struct call *call, json_t *status);

/* Ends, once this step is over, the watches on a resource that is no longer served. */
void watches_end(const struct resource *resource);

/* Accepts NULL. */
void watch_free(struct watch *watch);

/* The scale subresource of a kind with spec.replicas, or of a definition that says where that is.
 */
extern const struct kind scale_kind;
void scale_handle(struct call *call);
#define SUBRESOURCE_SCALE                                                                          \
    {                                                                                              \
        .name = "scale", .kind = &scale_kind, .handle = scale_handle                               \
    }
