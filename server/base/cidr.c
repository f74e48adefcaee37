#include "base/cidr.h"

#include <arpa/inet.h>
#include <ctype.h>

#include "base/text.h"

bool cidr_parse_address(const char *text, struct cidr *block)
{
    bool ipv6 = strchr(text, ':') != NULL;
    *block = (struct cidr){ipv6 ? AF_INET6 : AF_INET, ipv6 ? 128 : 32};
    return inet_pton(block->family, text, block->bytes) == 1;
}

bool cidr_parse_exact(const char *text, struct cidr *block)
{
    const char *slash = strchr(text, '/');
    char address[INET6_ADDRSTRLEN] = "";
    int64_t length;
    if (slash == NULL || (size_t)(slash - text) >= sizeof(address))
        return false;
    memcpy(address, text, (size_t)(slash - text));
    if (!cidr_parse_address(address, block) || !isdigit((unsigned char)slash[1]) ||
        !text_to_integer(slash + 1, &length) || length > block->length)
        return false;
    block->length = (unsigned)length;
    return true;
}

bool cidr_parse(const char *text, int family, struct cidr *block)
{
    struct cidr given;
    bool valid = text != NULL && cidr_parse_exact(text, &given) && given.family == family;
    *block = valid ? cidr_masked(given) : (struct cidr){family};
    return valid;
}

struct cidr cidr_masked(struct cidr block)
{
    for (unsigned bit = block.length; bit < 8 * sizeof(block.bytes); bit++)
        block.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return block;
}

char *cidr_address_text(const struct cidr *block, char out[INET6_ADDRSTRLEN])
{
    inet_ntop(block->family, block->bytes, out, INET6_ADDRSTRLEN);
    return out;
}

json_t *cidr_text(const struct cidr *block)
{
    char address[INET6_ADDRSTRLEN];
    return json_sprintf("%s/%u", cidr_address_text(block, address), block->length);
}

json_t *cidr_address(const struct cidr *block, uint32_t offset)
{
    uint32_t number = htonl(cidr_number(block) + offset);
    char address[INET_ADDRSTRLEN];
    return json_string(inet_ntop(AF_INET, &number, address, sizeof(address)));
}

bool cidr_contains(const struct cidr *outer, const struct cidr *inner)
{
    unsigned whole = outer->length / 8, rest = outer->length % 8;
    return outer->family == inner->family && outer->length <= inner->length &&
           memcmp(outer->bytes, inner->bytes, whole) == 0 &&
           (rest == 0 || (outer->bytes[whole] ^ inner->bytes[whole]) >> (8 - rest) == 0);
}

bool cidr_is_within(const struct cidr *block, const char *const *ranges)
{
    for (struct cidr range; *ranges != NULL; ranges++)
        if (cidr_parse_exact(*ranges, &range) && cidr_contains(&range, block))
            return true;
    return false;
}

const struct cidr *cidr_private_range(const struct cidr *block)
{
    static const struct cidr ranges[] = {
        {AF_INET, 8, {10}}, {AF_INET, 12, {172, 16}}, {AF_INET, 16, {192, 168}}};
    for (size_t i = 0; i < COUNT(ranges); i++)
        if (cidr_contains(&ranges[i], block))
            return &ranges[i];
    return NULL;
}
