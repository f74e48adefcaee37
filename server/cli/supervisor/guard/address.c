#include "cli/supervisor/guard/address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>

#include "base/read.h"
#include "base/text.h"

enum { V4_OFFSET = 12 };

struct in6_addr ip_from_v4(struct in_addr v4)
{
    struct in6_addr ip = {.s6_addr = {[10] = 0xff, [11] = 0xff}};
    memcpy(&ip.s6_addr[V4_OFFSET], &v4, sizeof(v4));
    return ip;
}

struct tcp_address tcp_address_on_loopback(int port)
{
    return (struct tcp_address){ip_from_v4((struct in_addr){htonl(INADDR_LOOPBACK)}), port};
}

bool tcp_address_from(const struct sockaddr *address, struct tcp_address *out)
{
    if (address->sa_family == AF_INET) {
        const struct sockaddr_in *v4 = (const struct sockaddr_in *)address;
        *out = (struct tcp_address){ip_from_v4(v4->sin_addr), ntohs(v4->sin_port)};
    } else if (address->sa_family == AF_INET6) {
        const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)address;
        *out = (struct tcp_address){v6->sin6_addr, ntohs(v6->sin6_port)};
    } else {
        return false;
    }
    if (IN6_IS_ADDR_UNSPECIFIED(&out->ip))
        out->ip = in6addr_loopback;
    else if (IN6_IS_ADDR_V4MAPPED(&out->ip) && out->ip.s6_addr32[3] == INADDR_ANY)
        out->ip.s6_addr32[3] = htonl(INADDR_LOOPBACK);
    return true;
}

char *tcp_address_text(const struct tcp_address *address)
{
    char ip[INET6_ADDRSTRLEN];
    if (!IN6_IS_ADDR_V4MAPPED(&address->ip))
        return xasprintf("[%s]:%d", inet_ntop(AF_INET6, &address->ip, ip, sizeof(ip)),
                         address->port);
    return xasprintf("%s:%d", inet_ntop(AF_INET, &address->ip.s6_addr[V4_OFFSET], ip, sizeof(ip)),
                     address->port);
}

bool ip_range_parse(const char *text, struct cidr *range)
{
    if (!cidr_parse_exact(text, range) && !cidr_parse_address(text, range))
        return false;
    if (range->family == AF_INET) {
        struct in6_addr mapped = ip_from_v4((struct in_addr){htonl(cidr_number(range))});
        *range = (struct cidr){AF_INET6, 8 * V4_OFFSET + range->length};
        memcpy(range->bytes, &mapped, sizeof(mapped));
    }
    return true;
}

bool ip_range_holds(const struct cidr *range, const struct in6_addr *ip)
{
    struct cidr address = {AF_INET6, 128};
    memcpy(address.bytes, ip, sizeof(*ip));
    return cidr_contains(range, &address);
}

static bool is_in_any(const struct in6_addr *ip, const char *const *ranges)
{
    for (struct cidr range; *ranges != NULL; ranges++)
        if (ip_range_parse(*ranges, &range) && ip_range_holds(&range, ip))
            return true;
    return false;
}

bool ip_is_local(const struct in6_addr *ip)
{
    bool local = is_in_any(ip, WORDS("127.0.0.0/8", "::1"));
    struct ifaddrs *interfaces;
    if (local || getifaddrs(&interfaces) != 0)
        return local;
    struct tcp_address own;
    for (const struct ifaddrs *each = interfaces; each != NULL; each = each->ifa_next)
        local |= each->ifa_addr != NULL && tcp_address_from(each->ifa_addr, &own) &&
                 IN6_ARE_ADDR_EQUAL(&own.ip, ip);
    freeifaddrs(interfaces);
    return local;
}

bool ip_is_public(const struct in6_addr *ip)
{
    return is_in_any(ip, WORDS("0.0.0.0/0", "2000::/3")) &&
           !is_in_any(ip, WORDS("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8",
                                "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"));
}
