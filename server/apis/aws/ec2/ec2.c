#include "apis/aws/ec2/ec2.h"

#include "apis/aws/ec2/default_vpc.h"
#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"

static bool could_be_id(const struct ec2_kind *wanted, const char *text)
{
    const struct ec2_kind *kind = ec2_kind_of_id(text);
    return kind != &any_ec2_kind && (kind == wanted || wanted == &any_ec2_kind);
}

/* A call concerns what its top-level parameters name, not the groups that a rule admits. */
static bool concern_named(void *context, const struct field *field, const char *id, bool nested)
{
    struct call *call = context;
    const struct ec2_kind *wanted = ec2_kind_from(field->kind);
    if (!could_be_id(wanted, id))
        return wanted == &any_ec2_kind
                   ? aws_refuse(call, wanted->malformed, "The ID '%s' is not valid", id)
                   : aws_refuse(call, wanted->malformed, "Invalid id: \"%s\" (expecting \"%s...\")",
                                id, wanted->id_prefix);
    if (!field->literal && !ec2_id_check_own(call, wanted->malformed, id))
        return false;
    if (!nested && aws_detail(call)->operation->concern == NULL)
        call_concerns(call, aws_collection(call, ec2_kind_of_id(id)->base.collection),
                      ec2_id_name(aws_detail(call)->region, id));
    return true;
}

static bool check_supported(struct call *call)
{
    for (const struct field *field = aws_detail(call)->operation->input; field->name; field++) {
        if (!field->unsupported || json_object_get(call->params, field->name) == NULL)
            continue;
        aws_detail(call)->unserved = true;
        return aws_refuse(call, "UnsupportedOperation",
                          "Raceway does not implement %s with the parameter %s", call->operation,
                          field->name);
    }
    return true;
}

static void concern(struct call *call)
{
    const struct aws_operation *operation = aws_detail(call)->operation;
    ec2_ensure_default_vpc(aws_detail(call)->region);
    if (!check_supported(call) ||
        !aws_shape_each_resource(operation->input, call->params, concern_named, call))
        return;
    if (value_is_true(call->params, "DryRun"))
        aws_refuse_plainly(call, "DryRunOperation");
    else if (operation->concern != NULL)
        operation->concern(call);
    else if (call->object_count == 0 && operation->kind != NULL)
        call_concerns(call, aws_collection(call, operation->kind->collection), "");
}

struct ec2_refusal {
    struct call *call;
    const char *code;
};

static bool refuse_for_id(void *context, UNUSED const struct field *field, const char *id,
                          UNUSED bool nested)
{
    struct ec2_refusal *refusal = context;
    if (text_is(refusal->code, "DependencyViolation"))
        return entity_refuse_in_use(refusal->call, ec2_kind_of_id(id), id);
    return !text_is(refusal->code, ec2_kind_of_id(id)->base.missing) ||
           entity_refuse_missing(refusal->call, ec2_kind_of_id(id), id);
}

static bool refuse(struct call *call, const char *code)
{
    return !aws_shape_each_resource(aws_detail(call)->operation->input, call->params, refuse_for_id,
                                    &(struct ec2_refusal){call, code});
}

/* Counts the resources that a scenario's name could mean, and leaves the last one's id in `*id`. */
static size_t count_named(struct aws_region *region, const struct ec2_kind *wanted,
                          const char *name, const char **id)
{
    size_t count = 0;
    for (const struct aws_kind *const *base = ec2_kinds; *base != NULL; base++) {
        const struct ec2_kind *kind = ec2_kind_from(*base);
        const char *bare = text_after(text_after(name, kind->base.arn_type), ":");
        struct entity entity;
        if ((kind == wanted || wanted == &any_ec2_kind) &&
            entity_find_named(region, NULL, kind, bare != NULL ? bare : name, &entity)) {
            *id = entity.id;
            count++;
        }
    }
    return count;
}

/* What is inside a VPC may go without that VPC's name, if no other has a namesake. */
static const char *id_for_name(struct aws_region *region, const struct ec2_kind *kind,
                               const char *name, char **message)
{
    const char *id = name;
    size_t count = count_named(region, kind, name, &id);
    if (count == 0 &&
        (could_be_id(kind, name) || (kind->id_prefix && text_after(name, kind->id_prefix))))
        return name;
    if (count == 0) {
        ec2_ensure_default_vpc(region);
        count = count_named(region, kind, name, &id);
    }
    bool searches_vpcs = count == 0;
    struct lookup vpcs;
    for (lookup_start(&vpcs, region, NULL, &vpc_kind, NULL, NULL);
         searches_vpcs && lookup_next(&vpcs);) {
        char *full_name = xasprintf("%s/%s", vpcs.found.name, name);
        count += count_named(region, kind, full_name, &id);
        free(full_name);
    }
    if (count == 0)
        *message =
            xasprintf("there is no %s named \"%s\" in %s", kind->base.arn_type, name, region->name);
    else if (count > 1)
        *message = xasprintf("\"%s\" names more than one resource: write %sVPC/NAME", name,
                             kind == &any_ec2_kind ? "TYPE:NAME or TYPE:" : "");
    return count == 1 ? id : NULL;
}

static json_t *id_for(struct aws_region *region, const struct aws_kind *base, const char *name,
                      char **message)
{
    const struct ec2_kind *kind = ec2_kind_from(base);
    if (kind->named_after == NULL)
        return json_string(id_for_name(region, kind, name, message));
    if (ec2_id_is_own(name) || text_after(name, kind->id_prefix) != NULL)
        return json_string(name);
    struct entity owner;
    const char *owner_id = id_for_name(region, kind->named_after, name, message);
    json_t *id = entity_find(region, NULL, kind->named_after, owner_id, &owner)
                     ? kind->id_from(&owner)
                     : NULL;
    if (id == NULL && *message == NULL)
        *message = xasprintf("\"%s\" has no %s", name, base->noun);
    return id;
}

const struct aws_service ec2_service = {
    .prefix = "ec2",
    .signing_name = "ec2",
    .version = "2016-11-15",
    .xml_namespace = "http://ec2.amazonaws.com/doc/2016-11-15/",
    .cached = true,
    .operations =
        (const struct aws_operation *const[]){
            ec2_vpc_operations,
            ec2_subnet_operations,
            ec2_security_group_operations,
            ec2_rule_operations,
            ec2_interface_operations,
            ec2_gateway_operations,
            ec2_route_table_operations,
            ec2_route_operations,
            ec2_acl_operations,
            ec2_acl_entry_operations,
            ec2_block_operations,
            ec2_dhcp_operations,
            ec2_nat_gateway_operations,
            ec2_egress_gateway_operations,
            ec2_endpoint_operations,
            ec2_endpoint_service_operations,
            ec2_address_operations,

            ec2_tag_operations,
            ec2_account_operations,
            NULL,
        },
    .errors = ec2_errors,
    .protocol = PROTOCOL_EC2,
    .kinds = ec2_kinds,
    .paging = &(const struct aws_paging){"MaxResults", "NextToken", "NextToken",
                                         "InvalidPaginationToken", .only_if_asked = true},
    .concern = concern,
    .refuse = refuse,
    .arn_of = id_for,
};
