#include "apis/aws/ec2/kinds.h"

#include <stdio.h>

#include "apis/aws/ec2/ids.h"
#include "base/path.h"

const struct field filter_fields[] = {
    {"Name", .required = true},
    {"Value", .list = MAX_FILTER_VALUES, .max = EC2_MAX_TEXT_LENGTH + 1},
    {0},
};

const struct field ec2_tag_fields[] = {
    {"Key", .required = true, .min = 1, .max = 128},
    {"Value", .max = 256},
    {0},
};

const struct aws_kind *const ec2_kinds[] = {
    &vpc_kind.base,
    &subnet_kind.base,
    &security_group_kind.base,
    &security_rule_kind.base,
    &gateway_kind.base,
    &route_table_kind.base,
    &acl_kind.base,
    &interface_kind.base,
    &address_kind.base,
    &nat_gateway_kind.base,
    &egress_gateway_kind.base,
    &vpc_endpoint_kind.base,
    &dhcp_options_kind.base,
    NULL,
};

const struct ec2_kind any_ec2_kind = {{.arn_type = "resource"}, .malformed = "InvalidID"};

const struct field switch_fields[] = {{"Value", FIELD_BOOLEAN, .required = true}, {0}};

const struct ec2_kind *ec2_kind_of_id(const char *id)
{
    for (const struct aws_kind *const *kind = ec2_kinds; *kind != NULL; kind++)
        if (ec2_id_is_well_formed(id, ec2_kind_from(*kind)->id_prefix))
            return ec2_kind_from(*kind);
    return &any_ec2_kind;
}

struct text_search {
    ec2_text_test *fits;
    void *context;
};

static bool has_fitting_text(json_t *value, void *context)
{
    const struct text_search *search = context;
    ITEM_EACH (item, value)
        if (has_fitting_text(item, context))
            return true;
    if (json_is_integer(value)) {
        char number[sizeof("-9223372036854775808")];
        snprintf(number, sizeof(number), "%lld", json_integer_value(value));
        return search->fits(search->context, number);
    }
    if (json_is_boolean(value))
        return search->fits(search->context, json_is_true(value) ? "true" : "false");
    return json_is_string(value) && search->fits(search->context, json_string_value(value));
}

bool ec2_path_has(json_t *value, const char *path, ec2_text_test *fits, void *context)
{
    return path_visit(value, path, PATH_LISTS, has_fitting_text,
                      &(struct text_search){fits, context});
}

json_t *ec2_private_domain(const struct aws_region *region)
{
    return text_is(region->name, "us-east-1") ? json_string("ec2.internal")
                                              : json_sprintf("%s.compute.internal", region->name);
}
