#include "base/checksums.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/value.h"

enum {
    SHORTEST_ID = 8,
    CHECKSUM_MASK = 0xffff,
};

/* A long run of these with a digit in it is a hexadecimal id, a UUID or a time. */
static uint64_t hash_without_ids(const char *text)
{
    uint64_t hash = 0;
    while (*text != '\0') {
        size_t run = strspn(text, "0123456789abcdefABCDEF-:T"), length = run > 0 ? run : 1;
        bool is_id = run >= SHORTEST_ID && strspn(text, "abcdefABCDEF-:T") < run;
        /* A time goes on with the fraction of its second. */
        if (is_id && text[run] == '.' && text[run - 3] == ':')
            length += 1 + strspn(text + run + 1, "0123456789");
        hash = is_id ? hash_number(hash, 0) : hash_bytes(hash, text, length);
        text += length;
    }
    return hash;
}

static void add_sums(json_t *sums, struct buffer *path, json_t *value)
{
    const char *key;
    json_t *member;
    size_t index, length = path->length;
    json_object_foreach (value, key, member) {
        buffer_add(path, length > 0 ? "." : "");
        buffer_add(path, key);
        add_sums(sums, path, member);
        buffer_truncate(path, length);
    }
    json_array_foreach (value, index, member)
        add_sums(sums, path, member);
    if (json_is_object(value) || json_is_array(value) || json_is_null(value))
        return;
    struct buffer spelt = {0};
    if (!json_is_string(value))
        buffer_add_json(&spelt, value);
    uint64_t hash =
        hash_without_ids(json_is_string(value) ? json_string_value(value) : buffer_text(&spelt));
    value_count(sums, buffer_text(path), (json_int_t)(hash_number(hash, 1) & CHECKSUM_MASK));
    buffer_free(&spelt);
}

json_t *checksums_of(json_t *value)
{
    json_t *checksums = json_object(), *sum;
    struct buffer path = {0};
    add_sums(checksums, &path, value);
    buffer_free(&path);
    const char *key;
    json_object_foreach (checksums, key, sum)
        json_object_set_new(checksums, key,
                            json_sprintf("%04x", (int)(json_integer_value(sum) & CHECKSUM_MASK)));
    return checksums;
}
