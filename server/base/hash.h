/* Chainable 64-bit hashes, the same on every machine. Not for secrets. */
#pragma once

#include <jansson.h>
#include <stdint.h>

uint64_t hash_number(uint64_t hash, uint64_t number);
uint64_t hash_bytes(uint64_t hash, const void *data, size_t length);
uint64_t hash_text(uint64_t hash, const char *text);

/* Equal for equal values, whatever the order of their keys. NULL is allowed. */
uint64_t hash_json(uint64_t hash, json_t *value);
