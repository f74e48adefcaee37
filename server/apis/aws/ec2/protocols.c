#include "apis/aws/ec2/protocols.h"

#include <strings.h>

#include "apis/aws/reply.h"

static const struct ip_protocol protocols[] = {
    {6, "tcp"},
    {17, "udp"},
    {1, "icmp", true},
    {58, "icmpv6", true},
};

bool ip_protocol_read(struct call *call, const char *text, int *number)
{
    for (size_t i = 0; i < COUNT(protocols); i++) {
        *number = protocols[i].number;
        if (strcasecmp(text, protocols[i].name) == 0)
            return true;
    }
    int64_t given = -1;
    if (strcasecmp(text, "all") != 0 &&
        (!text_to_integer(text, &given) || given < -1 || given > 255))
        return aws_invalid(call, "Invalid value '%s' for IP protocol. Unknown protocol.", text);
    *number = (int)given;
    return true;
}

const struct ip_protocol *ip_protocol_with_ports(int number)
{
    for (size_t i = 0; i < COUNT(protocols); i++)
        if (protocols[i].number == number)
            return &protocols[i];
    return NULL;
}

bool ip_protocol_check_ports(struct call *call, const struct ip_protocol *protocol, json_int_t from,
                             json_int_t to)
{
    return (protocol->is_icmp ? from <= 255 && to <= 255 : from >= 0 && from <= to) ||
           aws_invalid(call, "Invalid %s port range (%lld:%lld)", protocol->name, from, to);
}
