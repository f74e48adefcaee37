/* Where a balancer is attached: subnets, security groups and address types. */
#pragma once

#include "apis/aws/ec2/placement.h"
#include "apis/aws/elbv2/resource.h"

extern const struct field subnet_mapping_fields[];

/* A member of the description that only SetSecurityGroups sets. */
#define ENFORCE_RULES "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic"

#define ADDRESS_TYPE_FIELD                                                                         \
    "IpAddressType", .choices = WORDS("ipv4", "dualstack", "dualstack-without-public-ipv4")
#define SUBNET_FIELDS                                                                              \
    {SUBNETS_FIELD},                                                                               \
        {"SubnetMappings", FIELD_STRUCTURE, .list = MAX_SUBNETS,                                   \
         .members = subnet_mapping_fields},                                                        \
        {"EnablePrefixForIpv6SourceNat", .choices = WORDS("on", "off")},                           \
    {                                                                                              \
        ADDRESS_TYPE_FIELD                                                                         \
    }

/* Sets the call's network settings in a new balancer's description, which has its Type, or refuses
 * the call. */
bool elbv2_apply_network(struct call *call, json_t *balancer);

/* Tell EC2 of a balancer that has been stored, and of one that is being deleted. */
void elbv2_sync_interfaces(struct call *call, const struct elbv2_resource *balancer);
void elbv2_release_interfaces(struct call *call, const struct elbv2_resource *balancer);
