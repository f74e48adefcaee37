/* ip("10.0.0.1") and cidr("10.0.0.0/8") */
#include <ctype.h>

#include "apis/k8s/cel/address_syntax.h"
#include "apis/k8s/cel/libraries.h"
#include "base/cidr.h"
#include "base/read.h"
#include "base/text.h"

#define IP "net.IP"
#define CIDR "net.CIDR"
#define BAD_NETWORK "network address parse error during conversion from string: "

static const struct cel_type ip_type = {CEL_OPAQUE, IP}, cidr_type = {CEL_OPAQUE, CIDR};

enum address_class {
    CLASS_UNSPECIFIED,
    CLASS_LOOPBACK,
    CLASS_LOCAL_MULTICAST,
    CLASS_LOCAL_UNICAST,
    CLASS_GLOBAL_UNICAST,
    CLASS_OTHER,
};

/* An address is a network with all of its bits. */
static struct cidr network_of(const struct cel_value *value)
{
    struct cidr network;
    memcpy(&network, value->text, sizeof(network));
    return network;
}

/* For a text that has the syntax of an address, and no zone. False if it is IPv4-mapped. */
static bool read_address(const char *text, struct cidr *address)
{
    cidr_parse_address(text, address);
    return !cidr_is_within(address, WORDS("::ffff:0:0/96"));
}

static struct cel_value parse_ip(struct cel_run *run, const char *text)
{
    struct buffer reason = {0};
    struct cidr address;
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
    struct cidr network;
    struct cel_value result;
    int64_t bits = 0;
    if (slash == NULL || !check_network(run, address, slash + 1, &bits, &reason)) {
        result = cel_error(run, BAD_NETWORK BAD_NETWORK "netip.ParsePrefix(%s): %s",
                           quoted(run, text), slash != NULL ? reason.data : "no '/'");
    } else if (!read_address(address, &network)) {
        result = cel_error(run, BAD_NETWORK "IPv4-mapped IPv6 address %s is not allowed",
                           quoted(run, text));
    } else {
        network.length = (unsigned)bits;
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
    struct cidr network = network_of(value);
    struct buffer out = {0};
    char text[INET6_ADDRSTRLEN];
    cidr_address_text(&network, text);
    const uint8_t *tail = &network.bytes[12];
    /* C writes ::1.2.3.4 where Go writes ::102:304. */
    if (network.family == AF_INET6 && strchr(text, '.') != NULL)
        buffer_printf(&out, "::%x:%x", tail[0] << 8 | tail[1], tail[2] << 8 | tail[3]);
    else
        buffer_add(&out, text);
    if (value->type == &cidr_type)
        buffer_printf(&out, "/%u", network.length);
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

static enum address_class class_of(struct cidr address)
{
    if (address.family == AF_INET6 && address.bytes[0] == 0xff)
        return (address.bytes[1] & 15) == 2 ? CLASS_LOCAL_MULTICAST : CLASS_OTHER;
    if (cidr_is_within(&address, WORDS("0.0.0.0/32", "::/128")))
        return CLASS_UNSPECIFIED;
    if (cidr_is_within(&address, WORDS("127.0.0.0/8", "::1/128")))
        return CLASS_LOOPBACK;
    if (cidr_is_within(&address, WORDS("169.254.0.0/16", "fe80::/10")))
        return CLASS_LOCAL_UNICAST;
    if (cidr_is_within(&address, WORDS("224.0.0.0/24")))
        return CLASS_LOCAL_MULTICAST;
    return cidr_is_within(&address, WORDS("224.0.0.0/4", "255.255.255.255/32"))
               ? CLASS_OTHER
               : CLASS_GLOBAL_UNICAST;
}

static struct cel_value is_of_class(const struct cel_call *call)
{
    return cel_bool((int)class_of(network_of(call->arguments)) == call->variant);
}

static struct cel_value family(const struct cel_call *call)
{
    return cel_int(network_of(call->arguments).family == AF_INET ? 4 : 6);
}

/* The variant says whether a text stands for a network. */
static struct cel_value contains(const struct cel_call *call)
{
    struct cel_value inner = call->arguments[1];
    if (inner.kind == CEL_STRING)
        inner = (call->variant ? parse_cidr : parse_ip)(call->run, inner.text);
    if (inner.kind == CEL_ERROR)
        return call->variant ? inner : cel_no_overload();
    struct cidr whole = network_of(call->arguments), part = network_of(&inner);
    return cel_bool(cidr_contains(&whole, &part));
}

static struct cel_value address_in(const struct cel_call *call)
{
    struct cidr address = network_of(call->arguments);
    address.length = address.family == AF_INET ? 32 : 128;
    return cel_opaque(call->run, &ip_type, &address, sizeof(address));
}

static struct cel_value prefix_length(const struct cel_call *call)
{
    return cel_int(network_of(call->arguments).length);
}

static struct cel_value masked(const struct cel_call *call)
{
    struct cidr first = cidr_masked(network_of(call->arguments));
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
