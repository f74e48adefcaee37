#include "apis/aws/ec2/cidr.h"

#include <arpa/inet.h>
#include <ctype.h>

#include "base/text.h"

static void clear_host_bits(struct cidr *block)
{
    for (unsigned bit = block->length; bit < 8 * sizeof(block->bytes); bit++)
        block->bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
}

bool cidr_parse(const char *text, int family, struct cidr *block)
{
    *block = (struct cidr){family};
    const char *slash = text != NULL ? strchr(text, '/') : NULL;
    char address[INET6_ADDRSTRLEN] = "";
    int64_t length;
    if (slash == NULL || (size_t)(slash - text) >= sizeof(address) ||
        !isdigit((unsigned char)slash[1]) || !text_to_integer(slash + 1, &length) ||
        length > (family == AF_INET ? 32 : 128))
        return false;
    memcpy(address, text, (size_t)(slash - text));
    if (inet_pton(family, address, block->bytes) != 1)
        return false;
    block->length = (unsigned)length;
    clear_host_bits(block);
    return true;
}

json_t *cidr_text(const struct cidr *block)
{
    char address[INET6_ADDRSTRLEN];
    return json_sprintf("%s/%u", inet_ntop(block->family, block->bytes, address, sizeof(address)),
                        block->length);
}

json_t *cidr_address(const struct cidr *block, uint32_t offset)
{
    uint32_t number;
    memcpy(&number, block->bytes, sizeof(number));
    number = htonl(ntohl(number) + offset);
    char address[INET_ADDRSTRLEN];
    return json_string(inet_ntop(AF_INET, &number, address, sizeof(address)));
}

bool cidr_contains(const struct cidr *outer, const struct cidr *inner)
{
    struct cidr widened = *inner;
    widened.length = outer->length;
    clear_host_bits(&widened);
    return outer->family == inner->family && outer->length <= inner->length &&
           memcmp(outer->bytes, widened.bytes, sizeof(widened.bytes)) == 0;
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

bool cidr_parse_address(const char *text, struct cidr *block)
{
    bool ipv6 = strchr(text, ':') != NULL;
    *block = (struct cidr){ipv6 ? AF_INET6 : AF_INET, ipv6 ? 128 : 32};
    return inet_pton(block->family, text, block->bytes) == 1;
}
