#include "apis/aws/tags.h"

#include <ctype.h>
#include <strings.h>

#include "apis/aws/reply.h"

/* Anything beyond ASCII is taken for a letter. */
static bool is_tag_text(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        if (*at < 0x80 && !isalnum(*at) && strchr(" _.:/=+-@", *at) == NULL)
            return false;
    return true;
}

const struct pattern tag_pattern = {"^([\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*)$", is_tag_text};

const struct field tag_fields[] = {
    {"Key", .required = true, TAG_KEY_LIMITS},
    {"Value", .max = 256, .pattern = &tag_pattern},
    {0},
};

size_t tags_index(json_t *pairs, const char *key)
{
    return aws_find_item(pairs, "Key", key);
}

json_t *tags_merge(json_t *pairs, json_t *changes)
{
    json_t *merged = pairs != NULL ? json_copy(pairs) : json_array(), *change;
    size_t index;
    json_array_foreach (changes, index, change) {
        const char *key = value_text(change, "Key");
        size_t position = tags_index(merged, key);
        json_t *pair =
            json_pack("{ss ss}", "Key", key, "Value", value_text_or(change, "Value", ""));
        if (position < json_array_size(merged))
            json_array_set_new(merged, position, pair);
        else
            json_array_append_new(merged, pair);
    }
    return merged;
}

json_t *tags_without(json_t *pairs, json_t *keys)
{
    json_t *kept = json_copy(pairs), *key;
    size_t index;
    json_array_foreach (keys, index, key)
        json_array_remove(kept,
                          tags_index(kept, value_text_or(key, "Key", json_string_value(key))));
    return kept;
}

bool tags_is_reserved(const char *key)
{
    return strncasecmp(key, "aws:", strlen("aws:")) == 0;
}

bool tags_check_count(struct call *call, json_t *tags)
{
    return json_array_size(tags) <= MAX_TAGS ||
           aws_refuse(call, "TooManyTags", "A resource cannot have more than '%d' tags", MAX_TAGS);
}

bool tags_check(struct call *call)
{
    json_t *tags = json_object_get(call->params, "Tags"), *tag;
    if (!tags_check_count(call, tags))
        return false;
    size_t index;
    json_array_foreach (tags, index, tag) {
        const char *key = value_text(tag, "Key");
        if (tags_is_reserved(key))
            return aws_invalid(call, "Tag keys cannot start with the reserved prefix 'aws:'");
        if (tags_index(tags, key) < index)
            return aws_refuse(call, "DuplicateTagKeys", "The tag key '%s' is given more than once",
                              key);
    }
    return true;
}
