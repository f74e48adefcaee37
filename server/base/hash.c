#include "base/hash.h"

#include <string.h>

/* One SplitMix64 step. */
static uint64_t scramble(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t hash_number(uint64_t hash, uint64_t number)
{
    return scramble(scramble(hash) ^ number);
}

/* FNV-1a, scrambled at the end so that every bit is usable. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t length)
{
    const unsigned char *bytes = data;
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ bytes[i]) * 0x100000001b3U;
    return hash_number(hash, digest);
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

uint64_t hash_json(uint64_t hash, json_t *value)
{
    if (value == NULL)
        return hash;
    hash = hash_number(hash, json_typeof(value));
    const char *key;
    size_t index;
    json_t *member;
    uint64_t sum = 0;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        json_object_foreach (value, key, member)
            sum += hash_json(hash_text(0, key), member);
        return hash_number(hash, sum);
    case JSON_ARRAY:
        json_array_foreach (value, index, member)
            sum = hash_json(sum, member);
        return hash_number(hash, sum);
    case JSON_STRING:
        return hash_bytes(hash, json_string_value(value), json_string_length(value));
    case JSON_INTEGER:
        return hash_number(hash, (uint64_t)json_integer_value(value));
    case JSON_REAL:
        return hash_bytes(hash, &(double){json_real_value(value)}, sizeof(double));
    default:
        return hash;
    }
}

uint64_t hash_local(const void *data, size_t length)
{
    const unsigned char *bytes = data;
    uint64_t hash = scramble(length), word;
    for (; length >= sizeof(word); bytes += sizeof(word), length -= sizeof(word)) {
        memcpy(&word, bytes, sizeof(word));
        hash = scramble(hash ^ word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *bytes++;
    return scramble(hash ^ word);
}
