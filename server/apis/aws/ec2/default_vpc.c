#include "apis/aws/ec2/default_vpc.h"

#include "apis/aws/ec2/dhcp_options.h"
#include "apis/aws/ec2/gateways.h"
#include "apis/aws/ec2/subnets.h"
#include "apis/aws/ec2/vpcs.h"
#include "apis/aws/ec2/zones.h"

void ec2_ensure_default_vpc(struct aws_region *region)
{
    if (region->ec2_names.count > 0)
        return;
    struct cidr block = {AF_INET, 16, {172, 31}};
    struct entity vpc, gateway, subnet;
    dhcp_options_create_default(region);
    vpc_draft(region, DEFAULT_NAME, &block, true, &vpc);
    entity_save(&vpc);
    gateway_create_attached(&vpc, &gateway);
    vpc_create_defaults(&vpc, gateway.id);
    block.length = 20;
    for (const char *zone = zone_letters(region); *zone != '\0'; zone++, block.bytes[2] += 16) {
        json_t *name = zone_name(region, *zone);
        subnet_draft(&vpc, json_string_value(name), &block, *zone, &subnet);
        json_object_set_new(subnet.description, "DefaultForAz", json_true());
        json_object_set_new(subnet.description, "MapPublicIpOnLaunch", json_true());
        entity_save(&subnet);
        json_decref(name);
    }
    store_publish(&region->world->store);
}
