/* What all resources share: how they are stored, found, listed and created. */
#pragma once

#include "apis/aws/elbv2/arn.h"
#include "apis/aws/elbv2/attribute_table.h"
#include "apis/aws/page.h"
#include "apis/aws/reply.h"
#include "base/read.h"
#include "core/work.h"

/* A stored resource is an object of these parts, each in the shape that replies have. */
#define PART_DESCRIPTION "Description"
#define PART_TAGS "Tags"
#define PART_ATTRIBUTES "Attributes"

enum {
    MAX_RESOURCES_A_CALL = 20,
    GENEVE_PORT = 6081,
};

#define GROUP_FIELD                                                                                \
    {                                                                                              \
        "TargetGroupArn", FIELD_ARN, .required = true, .kind = &group_kind                         \
    }
#define BALANCER_FIELD                                                                             \
    {                                                                                              \
        "LoadBalancerArn", FIELD_ARN, .required = true, .kind = &balancer_kind                     \
    }
#define LISTENER_FIELD                                                                             \
    {                                                                                              \
        "ListenerArn", FIELD_ARN, .required = true, .kind = &listener_kind                         \
    }
#define INPUT(...) ((const struct field[]){__VA_ARGS__, {0}})
#define BALANCER_TYPES WORDS("application", "network", "gateway")
#define PORT_RANGE .min = 1, .max = 65535
#define PROTOCOLS                                                                                  \
    WORDS("HTTP", "HTTPS", "TCP", "TLS", "UDP", "TCP_UDP", "GENEVE", "QUIC", "TCP_QUIC")

/* One version of a resource, borrowed from the store. */
struct elbv2_resource {
    struct elbv2_address address;
    struct collection *collection;
    const struct record *record;
    json_t *value, *description;
    const char *arn;
};

/* Looks for a resource by a well-formed ARN or name. A NULL view is the truth. The address and the
 * collection are filled in even if there is none. */
bool elbv2_by_arn(const struct call *call, struct view *view, const char *arn,
                  struct elbv2_resource *resource);
bool elbv2_by_name(const struct call *call, struct view *view, const struct aws_kind *kind,
                   const char *name, struct elbv2_resource *resource);

/* The truth by name. */
bool elbv2_in(struct collection *collection, const struct aws_kind *kind, const char *name,
              struct elbv2_resource *resource);

/* For work that goes on after its call: the truth about the resource that had this description,
 * whose name is under `name_key`. False if it has gone since, or been made anew. */
bool elbv2_find_again(struct collection *collection, const struct aws_kind *kind,
                      const char *name_key, json_t *description, struct elbv2_resource *resource);

/* The truth about the balancer or the listener that a listener or a rule belongs to. */
void elbv2_ancestor(const struct call *call, const struct elbv2_address *address,
                    const struct aws_kind *kind, struct elbv2_resource *ancestor);

/* The version that the call sees. Refuses the call if there is none. */
bool elbv2_read(struct call *call, const char *arn, struct elbv2_resource *resource);

/* The true version, to write on top of. Refuses the call if there is none, or if it sees none. */
bool elbv2_open(struct call *call, const char *arn, struct elbv2_resource *resource);

/* The same without the refusal, for the deletes that succeed on what is missing. */
bool elbv2_try_open(struct call *call, const char *arn, struct elbv2_resource *resource);

/* The ARN in the call's own parameter for the kind of its operation. */
const char *elbv2_subject(const struct call *call);

/* Stores a new version with one part replaced, unless that changes nothing, and makes `resource`
 * that version. Takes over `part`. */
void elbv2_update(struct elbv2_resource *resource, const char *key, json_t *part);

/* The same for one member of the description. */
void elbv2_set_member(struct elbv2_resource *resource, const char *key, json_t *value);

/* A new {Code, Reason} for provisioning that has ended. */
json_t *elbv2_state_after(const struct work_outcome *outcome, const char *success);

/* Has `apply` change a copy of the description, and stores that unless `apply` refuses the call. */
bool elbv2_change_description(struct call *call, struct elbv2_resource *resource,
                              bool (*apply)(struct call *call, json_t *description));

/* Stores a new resource at the address of `resource`, with default attributes. Takes over
 * `description`. `tags` may be NULL. */
void elbv2_create(struct elbv2_resource *resource, json_t *description, json_t *tags);

/* Whether a create asks for what `existing` already is: tags that it has, and the same
 * description but for the members named in `ignored`. */
bool elbv2_is_repeated(const struct call *call, const struct elbv2_resource *existing,
                       json_t *description, const char *const *ignored);

/* Returns a new reference to the description that the call gets of a resource. */
typedef json_t *elbv2_describer(struct call *call, const struct elbv2_resource *resource);
json_t *elbv2_as_stored(struct call *call, const struct elbv2_resource *resource);

/* Answers with a list of the one description, which it takes over. */
void elbv2_reply(struct call *call, json_t *description);

/* Answers with the resources that the ARNs or names in `wanted` stand for, or refuses. */
void elbv2_reply_chosen(struct call *call, json_t *wanted, bool by_arn, elbv2_describer *describe);

/* Answers with a page of the resources whose names start with `prefix`. */
void elbv2_reply_page(struct call *call, const char *prefix, elbv2_describer *describe);

/* Answers with the resources that the call lists under `arns_key` or Names, or else with a page. */
void elbv2_reply_listed(struct call *call, const char *arns_key, elbv2_describer *describe);

/* Refuses a call that has more than one of these parameters, not counting empty lists. */
bool elbv2_check_one_filter(struct call *call, const char *const *keys, const char *message);

/* AWS's wordings. `identity` is an ARN or a name. All return false. */
bool elbv2_refuse_missing(struct call *call, const struct aws_kind *kind, const char *identity);
bool elbv2_refuse_duplicate(struct call *call, const struct aws_kind *kind, const char *name);
bool elbv2_refuse_in_use(struct call *call, const char *group_arn);
bool elbv2_refuse_priority(struct call *call, unsigned priority);

/* Sets a member unless there is one. Takes over `value`. */
void elbv2_set_default(json_t *object, const char *key, json_t *value);
