/* 64-bit hashes. Not for secrets. Those that take a hash can be chained, and are the same on every
 * machine and in every release, since ids and fingerprints come from them. */
#pragma once

#include <jansson.h>
#include <stdint.h>

uint64_t hash_number(uint64_t hash, uint64_t number);
uint64_t hash_bytes(uint64_t hash, const void *data, size_t length);
uint64_t hash_text(uint64_t hash, const char *text);

/* Equal for equal values, whatever the order of their keys. NULL is allowed. */
uint64_t hash_json(uint64_t hash, json_t *value);

/* Several times quicker, for a hash that never leaves the process. */
uint64_t hash_local(const void *data, size_t length);
