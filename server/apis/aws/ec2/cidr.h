/* Blocks of IPv4 and IPv6 addresses. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

struct cidr {
    int family; /* AF_INET or AF_INET6 */
    unsigned length;
    uint8_t bytes[16];
};

/* Clears the bits past the length, as EC2 does. False if `text` is NULL or no block. */
bool cidr_parse(const char *text, int family, struct cidr *block);

/* Reads one address of either family, as a block of only that address. */
bool cidr_parse_address(const char *text, struct cidr *block);

/* New strings: the block, and the address that many steps into an IPv4 block. */
json_t *cidr_text(const struct cidr *block);
json_t *cidr_address(const struct cidr *block, uint32_t offset);

bool cidr_contains(const struct cidr *outer, const struct cidr *inner);

/* The range of RFC 1918 that holds the block, or NULL. */
const struct cidr *cidr_private_range(const struct cidr *block);

/* Of an IPv4 block that is not all of them. */
static inline uint32_t cidr_size(const struct cidr *block)
{
    return UINT32_C(1) << (32 - block->length);
}
