/* IP addresses in one form: an IPv4 address is kept as the IPv6 address that maps it. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

#include "base/cidr.h"

struct tcp_address {
    struct in6_addr ip;
    int port;
};

struct in6_addr ip_from_v4(struct in_addr v4);

/* On 127.0.0.1. */
struct tcp_address tcp_address_on_loopback(int port);

/* False for other families. An unspecified address becomes loopback, which is where it leads. */
bool tcp_address_from(const struct sockaddr *address, struct tcp_address *out);

/* "127.0.0.1:80" or "[::1]:80", for the caller to free. */
char *tcp_address_text(const struct tcp_address *address);

/* Reads "ADDRESS" or "ADDRESS/BITS", as a block of IPv6 addresses. */
bool ip_range_parse(const char *text, struct cidr *range);
bool ip_range_holds(const struct cidr *range, const struct in6_addr *ip);

/* Whether it is loopback, or the address of one of this machine's interfaces. */
bool ip_is_local(const struct in6_addr *ip);

/* Whether it can be reached over the internet. */
bool ip_is_public(const struct in6_addr *ip);
