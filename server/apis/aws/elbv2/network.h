/* Where a balancer is attached: subnets, security groups and address types. With no EC2 to ask,
 * well-formed ids are taken on trust, and each subnet is taken to be in a zone of its own. */
#pragma once

#include "apis/aws/elbv2/resource.h"

enum {
    MOST_SUBNETS = 20,
    MOST_SECURITY_GROUPS = 16,
};

extern const struct field subnet_mapping_fields[];

/* A member of the description that only SetSecurityGroups sets. */
#define ENFORCE_RULES "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic"

#define ADDRESS_TYPE_FIELD                                                                         \
    "IpAddressType", .choices = WORDS("ipv4", "dualstack", "dualstack-without-public-ipv4")
#define SECURITY_GROUPS_FIELD "SecurityGroups", .list = MOST_SECURITY_GROUPS
#define SUBNET_FIELDS                                                                              \
    {"Subnets", .list = MOST_SUBNETS},                                                             \
        {"SubnetMappings", FIELD_STRUCTURE, .list = MOST_SUBNETS,                                  \
         .members = subnet_mapping_fields},                                                        \
        {"EnablePrefixForIpv6SourceNat", .choices = WORDS("on", "off")},                           \
    {                                                                                              \
        ADDRESS_TYPE_FIELD                                                                         \
    }

/* Sets the call's network settings in a new balancer's description, which has its Type, or refuses
 * the call. */
bool network_apply(struct call *call, json_t *balancer);
