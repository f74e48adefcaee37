/* ip("10.0.0.1") and cidr("10.0.0.0/8") */
#include <arpa/inet.h>
#include <ctype.h>

#include "apis/k8s/cel/address_syntax.h"
#include "apis/k8s/cel/libraries.h"
#include "base/text.h"

#define IP "net.IP"
#define CIDR "net.CIDR"
#define BAD_NETWORK "network address parse error during conversion from string: "

static const struct cel_type ip_type = {CEL_OPAQUE, IP}, cidr_type = {CEL_OPAQUE, CIDR};

/* An address is a network with all of its bits. */
struct ip_network {
    unsigned char bytes[16];
    unsigned char size, bits;
};

enum address_class {
    CLASS_UNSPECIFIED,
    CLASS_LOOPBACK,
    CLASS_LOCAL_MULTICAST,
    CLASS_LOCAL_UNICAST,
    CLASS_GLOBAL_UNICAST,
    CLASS_OTHER,
};

static const struct ip_network *network_of(const struct cel_value *value)
{
    return (const struct ip_network *)value->text;
}

/* For a text that has the syntax of an address, and no zone. False if it is IPv4-mapped. */
static bool read_address(const char *text, struct ip_network *address)
{
    bool is_six = strchr(text, ':') != NULL;
    struct in6_addr parsed = {0};
    inet_pton(is_six ? AF_INET6 : AF_INET, text, &parsed);
    *address = (struct ip_network){.size = is_six ? 16 : 4, .bits = is_six ? 128 : 32};
    memcpy(address->bytes, &parsed, address->size);
    return !is_six || !IN6_IS_ADDR_V4MAPPED(&parsed);
}

static struct cel_value parse_ip(struct cel_run *run, const char *text)
{
    struct buffer reason = {0};
    struct ip_network address;
    struct cel_value result;
    if (!address_check_syntax(text, &reason))
        result = cel_error(run, "IP Address %s parse error during conversion from string: %s",
                           quoted(run, text), reason.data);
    else if (strchr(text, '%') != NULL)
        result = cel_error(run, "IP address %s with zone value is not allowed", quoted(run, text));
    else if (!read_address(text, &address))
        result = cel_error(run, "IPv4-mapped IPv6 address %s is not allowed", quoted(run, text));
    else
        result = cel_opaque(run, &ip_type, &address, sizeof(address));
    buffer_free(&reason);
    return result;
}

/* False, with the reason appended, unless the two halves make a network. */
static bool check_network(struct cel_run *run, const char *address, const char *length,
                          int64_t *bits, struct buffer *reason)
{
    if (!address_check_syntax(address, reason))
        return false;
    if (strchr(address, '%') != NULL)
        buffer_add(reason, "IPv6 zones cannot be present in a prefix");
    else if (!isdigit((unsigned char)*length) || (length[0] == '0' && length[1] != '\0') ||
             !text_to_integer(length, bits))
        buffer_printf(reason, "bad bits after slash: %s", quoted(run, length));
    else if (*bits > (strchr(address, ':') != NULL ? 128 : 32))
        buffer_add(reason, "prefix length out of range");
    return reason->length == 0;
}

static struct cel_value parse_cidr(struct cel_run *run, const char *text)
{
    const char *slash = strrchr(text, '/');
    const char *address = cel_text(run, CEL_STRING, text, slash ? (size_t)(slash - text) : 0).text;
    struct buffer reason = {0};
    struct ip_network network;
    struct cel_value result;
    int64_t bits = 0;
    if (slash == NULL || !check_network(run, address, slash + 1, &bits, &reason)) {
        result = cel_error(run, BAD_NETWORK BAD_NETWORK "netip.ParsePrefix(%s): %s",
                           quoted(run, text), slash != NULL ? reason.data : "no '/'");
    } else if (!read_address(address, &network)) {
        result = cel_error(run, BAD_NETWORK "IPv4-mapped IPv6 address %s is not allowed",
                           quoted(run, text));
    } else {
        network.bits = (unsigned char)bits;
        result = cel_opaque(run, &cidr_type, &network, sizeof(network));
    }
    buffer_free(&reason);
    return result;
}

static struct cel_value to_ip(const struct cel_call *call)
{
    return parsed_as(call, parse_ip(call->run, call->arguments->text));
}

static struct cel_value to_cidr(const struct cel_call *call)
{
    return parsed_as(call, parse_cidr(call->run, call->arguments->text));
}

static struct cel_value print(struct cel_run *run, const struct cel_value *value)
{
    const struct ip_network *network = network_of(value);
    struct buffer out = {0};
    char text[INET6_ADDRSTRLEN];
    inet_ntop(network->size == 4 ? AF_INET : AF_INET6, network->bytes, text, sizeof(text));
    const unsigned char *tail = &network->bytes[12];
    /* C writes ::1.2.3.4 where Go writes ::102:304. */
    if (network->size == 16 && strchr(text, '.') != NULL)
        buffer_printf(&out, "::%x:%x", tail[0] << 8 | tail[1], tail[2] << 8 | tail[3]);
    else
        buffer_add(&out, text);
    if (value->type == &cidr_type)
        buffer_printf(&out, "/%d", network->bits);
    return cel_finish_text(run, CEL_STRING, &out);
}

static struct cel_value to_string(const struct cel_call *call)
{
    return print(call->run, call->arguments);
}

static struct cel_value is_canonical(const struct cel_call *call)
{
    struct cel_value address = parse_ip(call->run, call->arguments->text);
    return address.kind == CEL_ERROR
               ? address
               : cel_bool(text_is(print(call->run, &address).text, call->arguments->text));
}

static struct ip_network first_bits(struct ip_network network, unsigned bits)
{
    for (unsigned bit = bits; bit < 8U * network.size; bit++)
        network.bytes[bit / 8] &= ~(0x80 >> bit % 8);
    network.bits = (unsigned char)bits;
    return network;
}

static bool lies_in(const struct ip_network *inner, const struct ip_network *outer)
{
    struct ip_network own = first_bits(*inner, outer->bits),
                      wanted = first_bits(*outer, outer->bits);
    return inner->bits >= outer->bits && memcmp(&own, &wanted, sizeof(own)) == 0;
}

static enum address_class class_of(const struct ip_network *address)
{
    static const struct {
        struct ip_network network;
        enum address_class class;
    } ranges[] = {
        {{{0}, 4, 32}, CLASS_UNSPECIFIED},
        {{{127}, 4, 8}, CLASS_LOOPBACK},
        {{{169, 254}, 4, 16}, CLASS_LOCAL_UNICAST},
        {{{224}, 4, 24}, CLASS_LOCAL_MULTICAST},
        {{{224}, 4, 4}, CLASS_OTHER},
        {{{255, 255, 255, 255}, 4, 32}, CLASS_OTHER},
        {{{0}, 16, 128}, CLASS_UNSPECIFIED},
        {{{[15] = 1}, 16, 128}, CLASS_LOOPBACK},
        {{{0xfe, 0x80}, 16, 10}, CLASS_LOCAL_UNICAST},
    };
    if (address->size == 16 && address->bytes[0] == 0xff)
        return (address->bytes[1] & 15) == 2 ? CLASS_LOCAL_MULTICAST : CLASS_OTHER;
    for (size_t i = 0; i < COUNT(ranges); i++)
        if (lies_in(address, &ranges[i].network))
            return ranges[i].class;
    return CLASS_GLOBAL_UNICAST;
}

static struct cel_value is_of_class(const struct cel_call *call)
{
    return cel_bool((int)class_of(network_of(call->arguments)) == call->variant);
}

static struct cel_value family(const struct cel_call *call)
{
    return cel_int(network_of(call->arguments)->size == 4 ? 4 : 6);
}

/* The variant says whether a text stands for a network. */
static struct cel_value contains(const struct cel_call *call)
{
    struct cel_value inner = call->arguments[1];
    if (inner.kind == CEL_STRING)
        inner = (call->variant ? parse_cidr : parse_ip)(call->run, inner.text);
    if (inner.kind == CEL_ERROR)
        return call->variant ? inner : cel_no_overload();
    return cel_bool(lies_in(network_of(&inner), network_of(call->arguments)));
}

static struct cel_value address_in(const struct cel_call *call)
{
    struct ip_network address = *network_of(call->arguments);
    address.bits = 8 * address.size;
    return cel_opaque(call->run, &ip_type, &address, sizeof(address));
}

static struct cel_value prefix_length(const struct cel_call *call)
{
    return cel_int(network_of(call->arguments)->bits);
}

static struct cel_value masked(const struct cel_call *call)
{
    const struct ip_network *network = network_of(call->arguments);
    struct ip_network first = first_bits(*network, network->bits);
    return cel_opaque(call->run, &cidr_type, &first, sizeof(first));
}

const struct cel_library kubernetes_addresses = {
    (const struct cel_function[]){
        {"ip", "string -> " IP, to_ip, CEL_COST_SCAN, false},
        {"isIP", "string -> bool", to_ip, CEL_COST_SCAN, true},
        {"ip.isCanonical", "string -> bool", is_canonical, CEL_COST_SCAN_TWICE},
        {"family", "." IP " -> int", family},
        {"isUnspecified", "." IP " -> bool", is_of_class, .variant = CLASS_UNSPECIFIED},
        {"isLoopback", "." IP " -> bool", is_of_class, .variant = CLASS_LOOPBACK},
        {"isLinkLocalMulticast", "." IP " -> bool", is_of_class, .variant = CLASS_LOCAL_MULTICAST},
        {"isLinkLocalUnicast", "." IP " -> bool", is_of_class, .variant = CLASS_LOCAL_UNICAST},
        {"isGlobalUnicast", "." IP " -> bool", is_of_class, .variant = CLASS_GLOBAL_UNICAST},
        {"string", IP " -> string", to_string},
        {"cidr", "string -> " CIDR, to_cidr, CEL_COST_SCAN, false},
        {"isCIDR", "string -> bool", to_cidr, CEL_COST_SCAN, true},
        {"containsIP", "." CIDR " " IP " -> bool", contains, CEL_COST_ADDRESS},
        {"containsIP", "." CIDR " string -> bool", contains, CEL_COST_ADDRESS, false},
        {"containsCIDR", "." CIDR " " CIDR " -> bool", contains, CEL_COST_NETWORK},
        {"containsCIDR", "." CIDR " string -> bool", contains, CEL_COST_NETWORK, true},
        {"ip", "." CIDR " -> " IP, address_in},
        {"prefixLength", "." CIDR " -> int", prefix_length},
        {"masked", "." CIDR " -> " CIDR, masked},
        {"string", CIDR " -> string", to_string},
        {0},
    },
    (const struct cel_type *const[]){&ip_type, &cidr_type, NULL},
};
