#include "apis/aws/elbv2/elbv2.h"

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/resource.h"

static const struct aws_kind *const kinds[] = {&balancer_kind, &group_kind,       &listener_kind,
                                               &rule_kind,     &trust_store_kind, NULL};

/* A call concerns what its top-level parameters name, and the resources of its own kind wherever
 * they stand; not the groups that an action forwards to. */
static bool concern_named(void *context, const struct field *field, const char *text, bool nested)
{
    struct call *call = context;
    struct elbv2_address address = {field->kind};
    if (field->type == FIELD_ARN ? !arn_check(call, field->kind, text, &address)
                                 : !elbv2_check_name(call, field->kind, text))
        return false;
    const struct aws_operation *operation = aws_detail(call)->operation;
    if ((!nested || field->kind == operation->kind) && operation->concern == NULL)
        call_concerns(call, aws_collection(call, address.kind->collection),
                      field->type == FIELD_ARN ? address.name : text);
    return true;
}

static void concern(struct call *call)
{
    const struct aws_operation *operation = aws_detail(call)->operation;
    if (!aws_shape_each_resource(operation->input, call->params, concern_named, call))
        return;
    if (operation->concern != NULL)
        operation->concern(call);
    else if (call->object_count == 0 && operation->kind != NULL)
        call_concerns(call, aws_collection(call, operation->kind->collection), "");
}

struct name_search {
    struct call *call;
    const struct aws_kind *kind;
    const char *found;
};

static bool find_first(void *context, const struct field *field, const char *text,
                       UNUSED bool nested)
{
    struct name_search *search = context;
    struct elbv2_address address = {field->kind};
    if (field->type == FIELD_ARN)
        arn_parse(aws_detail(search->call)->region, text, &address);
    if (address.kind == search->kind)
        search->found = text;
    return search->found == NULL;
}

static bool refuse(struct call *call, const char *code)
{
    json_int_t priority = value_integer(call->params, "Priority");
    if (text_is(code, rule_kind.duplicate) && priority > 0)
        return !elbv2_refuse_priority(call, (unsigned)priority);
    for (const struct aws_kind *const *kind = kinds; *kind != NULL; kind++) {
        bool missing = text_is(code, (*kind)->missing);
        bool in_use = *kind == &group_kind && text_is(code, "ResourceInUse");
        bool duplicate = !elbv2_is_numbered(*kind) && text_is(code, (*kind)->duplicate);
        struct name_search search = {call, *kind};
        if (missing || in_use || duplicate)
            aws_shape_each_resource(aws_detail(call)->operation->input, call->params, find_first,
                                    &search);
        if (search.found == NULL)
            continue;
        if (missing)
            elbv2_refuse_missing(call, *kind, search.found);
        else if (in_use)
            elbv2_refuse_in_use(call, search.found);
        else
            elbv2_refuse_duplicate(call, *kind, search.found);
        return true;
    }
    return false;
}

/* Where any kind will do, "targetgroup/NAME" tells a group from a balancer of the same name. */
static json_t *arn_of(struct aws_region *region, const struct aws_kind *wanted, const char *name,
                      char **message)
{
    const char *arn = NULL, *type = NULL;
    for (const struct aws_kind *const *kind = kinds; *kind != NULL; kind++) {
        if (wanted != *kind && wanted != &any_kind)
            continue;
        const char *bare =
            !elbv2_is_numbered(*kind) ? text_after(text_after(name, (*kind)->arn_type), "/") : NULL;
        json_t *value = record_value(
            store_get(region_collection(region, (*kind)->collection), bare != NULL ? bare : name));
        if (value != NULL && arn != NULL) {
            *message =
                xasprintf("write %s/%s or %s/%s: both exist", type, name, (*kind)->arn_type, name);
            return NULL;
        }
        if (value != NULL) {
            arn = value_text(json_object_get(value, PART_DESCRIPTION), (*kind)->arn_key);
            type = (*kind)->arn_type;
        }
    }
    if (arn == NULL)
        *message = xasprintf("there is no %s named \"%s\" in %s", wanted->noun, name, region->name);
    return json_string(arn);
}

const struct aws_service elbv2_service = {
    .prefix = "elbv2",
    .signing_name = "elasticloadbalancing",
    .version = "2015-12-01",
    .xml_namespace = "http://elasticloadbalancing.amazonaws.com/doc/2015-12-01/",
    .cached = true,
    .operations =
        (const struct aws_operation *const[]){
            elbv2_group_operations,
            elbv2_balancer_operations,
            elbv2_listener_operations,
            elbv2_rule_operations,
            elbv2_certificate_operations,
            elbv2_target_operations,
            elbv2_tag_operations,
            elbv2_network_operations,
            elbv2_attribute_operations,
            elbv2_capacity_operations,
            elbv2_trust_store_operations,
            elbv2_revocation_operations,
            elbv2_ssl_policy_operations,
            elbv2_quota_operations,
            NULL,
        },
    .errors = elbv2_errors,
    .kinds = kinds,
    .paging = &balancing_paging,
    .concern = concern,
    .refuse = refuse,
    .arn_of = arn_of,
};
