/* IP protocols, as the rules of security groups and the entries of network ACLs name them. */
#pragma once

#include "apis/aws/service.h"

struct ip_protocol {
    int number;
    const char *name;
    bool is_icmp; /* it has a type and a code in the place of ports */
};

/* Reads a number or a name, where "all" is -1. Or refuses the call. */
bool ip_protocol_read(struct call *call, const char *text, int *number);

/* NULL for a protocol that has no ports. */
const struct ip_protocol *ip_protocol_with_ports(int number);

bool ip_protocol_check_ports(struct call *call, const struct ip_protocol *protocol, json_int_t from,
                             json_int_t to);
