#include "apis/aws/ec2/dhcp_options.h"

#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"

#define CONFIGURATIONS "DhcpConfigurationSet"

/* In the place of an id, this stands for no options at all. */
#define NO_OPTIONS "default"

enum { MAX_OPTIONS = 6, MAX_VALUES = 8 };

const struct ec2_kind dhcp_options_kind = {
    {"ec2.dhcpoptions", "dhcpOption ID", "dhcp-options", "DhcpOptionsId", "DhcpOptionsSet",
     "InvalidDhcpOptionID.NotFound"},
    "dopt-",
    "InvalidDhcpOptionsId.Malformed",
    (const struct ec2_filter[]){
        {"dhcp-options-id", "DhcpOptionsId"},
        {"key", CONFIGURATIONS ".Key"},
        {"value", CONFIGURATIONS ".ValueSet.Value"},
        {"owner-id", "OwnerId"},
        {0},
    },
    .default_name = "dhcp",
};

/* Takes over `configurations`. */
static void draft_options(struct aws_region *region, const char *name, json_t *configurations,
                          struct entity *options)
{
    entity_draft(region, &dhcp_options_kind, NULL, name,
                 json_pack("{ss so}", "OwnerId", AWS_ACCOUNT, CONFIGURATIONS, configurations),
                 options);
}

void dhcp_options_create_default(struct aws_region *region)
{
    struct entity options;
    draft_options(region, DEFAULT_NAME,
                  json_pack("[{ss s[{so}]} {ss s[{ss}]}]", "Key", "domain-name", "ValueSet",
                            "Value", ec2_private_domain(region), "Key", "domain-name-servers",
                            "ValueSet", "Value", "AmazonProvidedDNS"),
                  &options);
    entity_save(&options);
}

const char *dhcp_options_default_id(struct aws_region *region)
{
    struct entity options;
    return entity_find_named(region, NULL, &dhcp_options_kind, DEFAULT_NAME, &options) ? options.id
                                                                                       : NO_OPTIONS;
}

/* A new ValueSet. One value may hold several, with commas between them. */
static json_t *split_values(json_t *values)
{
    json_t *set = json_array();
    ITEM_EACH (value, values) {
        for (const char *at = json_string_value(value); *(at += strspn(at, ", ")) != '\0';) {
            size_t length = strcspn(at, ",");
            json_array_append_new(set, json_pack("{ss%}", "Value", at, length));
            at += length;
        }
    }
    return set;
}

static bool draft_custom(struct call *call, UNUSED const struct entity *vpc, const char *name,
                         struct entity *options)
{
    json_t *given = json_object_get(call->params, "DhcpConfiguration"), *set = json_array();
    ITEM_EACH (option, given) {
        const char *key = value_text(option, "Key");
        json_t *values = split_values(json_object_get(option, "Value"));
        bool valid =
            json_array_size(values) > 0 && aws_find_item(given, "Key", key) == option_index;
        json_array_append_new(set, json_pack("{ss so}", "Key", key, "ValueSet", values));
        if (!valid) {
            json_decref(set);
            return aws_invalid(call, "The DHCP option '%s' must be given once, with a value", key);
        }
    }
    draft_options(aws_detail(call)->region, name, set, options);
    return true;
}

static void create_options(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"DhcpOptions", .draft = draft_custom});
}

static void associate_options(struct call *call)
{
    const char *id = value_text(call->params, "DhcpOptionsId");
    struct entity options, vpc;
    if ((text_is(id, NO_OPTIONS) || (ec2_id_check_own(call, dhcp_options_kind.malformed, id) &&
                                     entity_open(call, &dhcp_options_kind, id, &options))) &&
        entity_open_given(call, &vpc_kind, &vpc))
        entity_set(&vpc, "DhcpOptionsId", json_string(id));
}

static void delete_options(struct call *call)
{
    struct entity options;
    if (!entity_open_given(call, &dhcp_options_kind, &options))
        return;
    if (lookup_finds_user(call, &vpc_kind, "dhcp-options-id", options.id))
        entity_refuse_in_use(call, &dhcp_options_kind, options.id);
    else
        entity_delete(&options);
}

static const struct field option_fields[] = {
    {"Key", .required = true,
     .choices = WORDS("domain-name", "domain-name-servers", "ntp-servers", "netbios-name-servers",
                      "netbios-node-type", "ipv6-address-preferred-lease-time")},
    {"Value", .list = MAX_VALUES},
    {0},
};

static const struct field create_input[] = {
    {"DhcpConfiguration", FIELD_STRUCTURE, .required = true, .list = MAX_OPTIONS, .filled = true,
     .members = option_fields},
    {TAG_SPECIFICATION_FIELD("dhcp-options")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"DhcpOptionsId", IDS_OF(dhcp_options_kind)}, LISTING_FIELDS, {0}};

static const struct field associate_input[] = {
    {VPC_FIELD},
    {"DhcpOptionsId", .required = true, .refers = &dhcp_options_kind.base},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field delete_input[] = {
    {"DhcpOptionsId", ID_OF(dhcp_options_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_dhcp_operations[] = {
    {"CreateDhcpOptions", EFFECT_CREATE, &dhcp_options_kind.base, create_input, create_options,
     ec2_concern_new},
    {"DescribeDhcpOptions", EFFECT_READ, &dhcp_options_kind.base, describe_input, ec2_describe},
    {"AssociateDhcpOptions", EFFECT_UPDATE, &vpc_kind.base, associate_input, associate_options},
    {"DeleteDhcpOptions", EFFECT_DELETE, &dhcp_options_kind.base, delete_input, delete_options},
    {0},
};
