/* Blocks of IPv4 and IPv6 addresses. */
#pragma once

#include <jansson.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

struct cidr {
    int family; /* AF_INET or AF_INET6 */
    unsigned length;
    uint8_t bytes[16];
};

/* Reads one address of either family, as a block of only that address. */
bool cidr_parse_address(const char *text, struct cidr *block);

/* Reads "ADDRESS/LENGTH" of either family, and keeps the bits past the length. */
bool cidr_parse_exact(const char *text, struct cidr *block);

/* The same for one family, but it clears those bits. False if `text` is NULL. */
bool cidr_parse(const char *text, int family, struct cidr *block);

/* The block without the bits past its length. */
struct cidr cidr_masked(struct cidr block);

/* Writes the block's address without its length, and returns `out`. */
char *cidr_address_text(const struct cidr *block, char out[INET6_ADDRSTRLEN]);

/* New strings: the block, and the address that many steps into an IPv4 block. */
json_t *cidr_text(const struct cidr *block);
json_t *cidr_address(const struct cidr *block, uint32_t offset);

bool cidr_contains(const struct cidr *outer, const struct cidr *inner);

/* Whether one of `ranges`, which are texts and end in NULL, contains the block. */
bool cidr_is_within(const struct cidr *block, const char *const *ranges);

/* The range of RFC 1918 that holds the block, or NULL. */
const struct cidr *cidr_private_range(const struct cidr *block);

/* Of an IPv4 block that is not all of them. */
static inline uint32_t cidr_size(const struct cidr *block)
{
    return UINT32_C(1) << (32 - block->length);
}

/* The address of an IPv4 block, as a number. */
static inline uint32_t cidr_number(const struct cidr *block)
{
    const uint8_t *bytes = block->bytes;
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}
