/* Tags, kept as a list of {Key, Value} in the order they were first set. */
#pragma once

#include "apis/aws/service.h"

enum {
    MAX_TAGS = 50,
    /* More than may be kept, so that too many get their own error code. */
    MAX_TAGS_SENT = 1000,
};

extern const struct field tag_fields[];
extern const struct pattern tag_pattern;

#define TAG_KEY_LIMITS .min = 1, .max = 128, .pattern = &tag_pattern
#define TAGS_FIELD "Tags", FIELD_STRUCTURE, .list = MAX_TAGS_SENT, .members = tag_fields

/* Whether only AWS itself may set a tag with this key. */
bool tags_is_reserved(const char *key);

/* Refuses the call if its Tags are too many, repeat a key or use a reserved one. */
bool tags_check(struct call *call);

/* Refuses the call if these are too many for one resource. */
bool tags_check_count(struct call *call, json_t *tags);

/* A new list of `pairs` less those of `keys`, which are texts or objects with a Key. */
json_t *tags_without(json_t *pairs, json_t *keys);

/* A new list of `pairs` with `changes` set in it. Either may be NULL. */
json_t *tags_merge(json_t *pairs, json_t *changes);

/* The position of the pair with that Key, or the list's size. */
size_t tags_index(json_t *pairs, const char *key);
