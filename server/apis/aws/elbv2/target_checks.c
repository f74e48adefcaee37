#include "apis/aws/elbv2/target_checks.h"

#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/placement.h"
#include "apis/aws/elbv2/indexes.h"
#include "base/cidr.h"
#include "core/notes.h"

bool target_check_identity(struct call *call, json_t *group, json_t *target)
{
    const char *type = value_text(group, "TargetType"), *id = value_text(target, "Id");
    bool ipv6 = text_is(value_text(group, "IpAddressType"), "ipv6");
    struct cidr parsed;
    struct elbv2_address address;
    if (text_is(type, "instance"))
        return ec2_id_is_well_formed(id, "i-") ||
               aws_refuse(call, "InvalidTarget", "Instance ID '%s' is not valid", id);
    if (text_is(type, "ip"))
        return (cidr_parse_address(id, &parsed) && (parsed.family == AF_INET6) == ipv6) ||
               aws_invalid(call, "The IP address '%s' is not a valid IPv%d address", id,
                           ipv6 ? 6 : 4);
    if (text_is(type, "alb"))
        return arn_check(call, &balancer_kind, id, &address);
    if (text_after(id, "arn:") == NULL || strstr(id, ":function:") == NULL)
        return aws_invalid(call, "'%s' is not a valid Lambda function ARN", id);
    return json_object_get(target, "Port") == NULL ||
           aws_invalid(call, "A port cannot be specified for a Lambda function");
}

static bool check_zone(struct call *call, const char *type, const char *zone)
{
    if (zone == NULL || *zone == '\0')
        return true;
    if (text_is(type, "instance") || text_is(type, "alb"))
        return aws_invalid(call, "An Availability Zone cannot be specified for target type '%s'",
                           type);
    return text_is(zone, "all") ||
           (text_is(type, "ip") && text_after(zone, aws_detail(call)->region->name) != NULL) ||
           aws_invalid(call, "The Availability Zone '%s' is not valid for this target", zone);
}

/* An address outside the group's VPC must be a private one, and needs a zone. */
static bool check_address(struct call *call, json_t *group, json_t *target)
{
    static const struct cidr shared_range = {AF_INET, 10, {100, 64}}; /* RFC 6598 */
    const char *text = value_text(target, "Id"), *vpc_id = value_text(group, "VpcId");
    struct cidr address;
    cidr_parse_address(text, &address);
    bool is_public = address.family == AF_INET && cidr_private_range(&address) == NULL &&
                     !cidr_contains(&shared_range, &address);
    enum address_place place = placement_locate(call, &vpc_kind, vpc_id, text);
    if (place == ADDRESS_UNKNOWN && is_public)
        world_note(call->world, NOTE_NOT_ENFORCED,
                   "A public address was accepted as a target, since the blocks of %s are not "
                   "known. AWS accepts one only inside the VPC",
                   vpc_id);
    if (place != ADDRESS_OUTSIDE)
        return true;
    if (is_public)
        return aws_invalid(call,
                           "The IP address '%s' is not within a subnet of the VPC, the RFC 1918 "
                           "range or the RFC 6598 range",
                           text);
    return *value_text_or(target, "AvailabilityZone", "") != '\0' ||
           aws_invalid(
               call,
               "The Availability Zone is required for IP address '%s' because it is not in the VPC",
               text);
}

static bool check_server_id(struct call *call, const char *protocol, const char *id)
{
    if (protocol == NULL || !text_ends_with(protocol, "QUIC"))
        return id == NULL || aws_invalid(call, "A server ID can be specified only for QUIC");
    const char *digits = text_after(id, "0x");
    return (digits != NULL && strlen(digits) == 16 && strspn(digits, "0123456789abcdef") == 16) ||
           aws_invalid(call, "A QUIC target needs a server ID of '0x' and 16 hexadecimal digits");
}

static bool check_balancer(struct call *call, const char *arn, unsigned port)
{
    struct elbv2_resource balancer;
    if (!elbv2_try_open(call, arn, &balancer) ||
        !text_is(value_text(balancer.description, "Type"), "application"))
        return aws_refuse(call, "InvalidTarget",
                          "'%s' is not an existing application load balancer", arn);
    return elbv2_index_owner(call, &listener_kind, balancer.address.name, port) != NULL ||
           aws_invalid(call,
                       "If the target type is ALB, the target must have at least one listener that "
                       "matches the target group port or any specified port overrides");
}

bool target_check_registration(struct call *call, json_t *group, json_t *target)
{
    const char *type = value_text(group, "TargetType"), *protocol = value_text(group, "Protocol");
    unsigned port = (unsigned)value_integer(target, "Port");
    if (text_is(protocol, "GENEVE") && port != GENEVE_PORT)
        return aws_invalid(call, "The port must be '%d' for the GENEVE protocol", GENEVE_PORT);
    return check_zone(call, type, value_text(target, "AvailabilityZone")) &&
           check_server_id(call, protocol, value_text(target, "QuicServerId")) &&
           (!text_is(type, "ip") || check_address(call, group, target)) &&
           (!text_is(type, "alb") || check_balancer(call, value_text(target, "Id"), port));
}
