/* EC2's kinds of resource, and the parameters that name them. */
#pragma once

#include "apis/aws/page.h"
#include "apis/aws/reply.h"
#include "base/read.h"

struct entity;

/* One of the filters that a Describe call knows. A table of them ends in one without a name. */
struct ec2_filter {
    const char *name;
    const char *path; /* dotted keys in a description; any item of a list on the way will do */
    bool indexed;     /* can be searched without a look at any other resource */
    bool internal;    /* for lookups only: AWS has no such filter */
};

/* Whether `fits` accepts any text, number or boolean at a filter's path. It gets each as text. */
typedef bool ec2_text_test(void *context, const char *text);
bool ec2_path_has(json_t *value, const char *path, ec2_text_test *fits, void *context);

/* A new string: the domain of a region's private DNS names. */
json_t *ec2_private_domain(const struct aws_region *region);

/* In `base`, `arn_type` is the type as tags name it, and `arn_key` the member that holds the id. */
struct ec2_kind {
    struct aws_kind base;
    const char *id_prefix;
    const char *malformed; /* the error code for an id that cannot be one */
    const struct ec2_filter
        *filters; /* first that on its id, then the indexed ones, narrowest first */
    /* Optional. A new description, with the parts that follow from other resources. */
    json_t *(*describe)(struct call *call, const struct entity *entity);

    const char *default_name; /* of one without a Name tag; NULL to name it after its block */
    bool omits_missing;       /* Describe passes over an id that is not there */

    /* Only for what has an id but is no resource: a scenario writes the name of a resource of this
     * kind instead, from which the id follows: a new string, or NULL. */
    const struct ec2_kind *named_after;
    json_t *(*id_from)(const struct entity *entity);
};

extern const struct ec2_kind acl_kind, address_kind, dhcp_options_kind, egress_gateway_kind,
    gateway_kind, interface_kind, nat_gateway_kind, route_table_kind, security_group_kind,
    security_rule_kind, subnet_kind, vpc_endpoint_kind, vpc_kind;

/* The `base` of each, ending in NULL. */
extern const struct aws_kind *const ec2_kinds[];

/* For a parameter that takes any of them. */
extern const struct ec2_kind any_ec2_kind;

/* The kind whose prefix the id has, or `any_ec2_kind`. */
const struct ec2_kind *ec2_kind_of_id(const char *id);

static inline const struct ec2_kind *ec2_kind_from(const struct aws_kind *base)
{
    return (const struct ec2_kind *)base;
}

/* The name of the default VPC, and of the group, route table and ACL that each VPC starts with. */
#define DEFAULT_NAME "default"

enum {
    MAX_IDS_A_CALL = 200,
    MAX_FILTERS = 50,
    MAX_FILTER_VALUES = 200,
    EC2_MAX_TEXT_LENGTH = 255,
};

extern const struct field filter_fields[], ec2_tag_fields[], switch_fields[];

/* Each is the inside of a `struct field`. */
#define ID_OF(of) FIELD_ARN, .kind = &(of).base
#define IDS_OF(of) ID_OF(of), .list = MAX_IDS_A_CALL
#define VPC_FIELD "VpcId", ID_OF(vpc_kind), .required = true
#define SUBNET_FIELD "SubnetId", ID_OF(subnet_kind), .required = true
#define ASSOCIATION_FIELD(kind)                                                                    \
    "AssociationId", .required = true, .max = EC2_MAX_TEXT_LENGTH, .refers = &(kind).base
#define DRY_RUN_FIELD "DryRun", FIELD_BOOLEAN
#define SWITCH FIELD_STRUCTURE, .members = switch_fields
#define FILTER_FIELD "Filter", FIELD_STRUCTURE, .list = MAX_FILTERS, .members = filter_fields
#define TAG_FIELD "Tag", FIELD_STRUCTURE, .list = 1000, .members = ec2_tag_fields
#define TAG_SPECIFICATION_FIELD(type)                                                              \
    "TagSpecification", FIELD_STRUCTURE, .list = 1, .members = (const struct field[])              \
    {                                                                                              \
        {"ResourceType", .required = true, .choices = WORDS(type)}, {TAG_FIELD}, {0},              \
    }

/* The fields that every paged Describe call has. */
#define LISTING_FIELDS                                                                             \
    {FILTER_FIELD}, {"NextToken"}, {"MaxResults", FIELD_INTEGER, .min = 5, .max = 1000},           \
    {                                                                                              \
        DRY_RUN_FIELD                                                                              \
    }
