#include "core/records/field_diff.h"

#include "base/text.h"
#include "base/value.h"
#include "core/records/journal.h"

enum {
    MAX_DIFFERENCES = 24,
    MAX_OF_ONE_VERSION = 4, /* enough to recognise it by */
    MAX_VALUE_LENGTH = 512, /* as JSON; a longer one is cut, and becomes a string */
    MAX_LIST_COMPARED_LENGTH = 64,
};

/* A walk through two versions, side by side. */
struct comparison {
    const char *const *fields;
    bool has_both;
    size_t max_rows;
    struct buffer path;
    json_t *rows;
};

enum exposure { WITHHELD, PARTLY_HARMLESS, HARMLESS };

/* Steps down to a member. The caller steps back by truncating the path. */
static enum exposure enter(struct comparison *comparison, const char *key)
{
    struct buffer *path = &comparison->path;
    buffer_add(path, path->length > 0 ? "." : "");
    buffer_add(path, key);
    /* A key with a dot in it must not pass for two. */
    for (const char *const *field = comparison->fields; *field && !strchr(key, '.'); field++) {
        const char *rest = text_after(*field, path->data);
        if (rest != NULL && (*rest == '\0' || *rest == '.'))
            return *rest == '\0' ? HARMLESS : PARTLY_HARMLESS;
    }
    return WITHHELD;
}

/* A new value of just the harmless parts, or NULL. */
static json_t *harmless_part(struct comparison *comparison, json_t *value, enum exposure exposure)
{
    if (exposure != PARTLY_HARMLESS)
        return exposure == HARMLESS ? json_incref(value) : NULL;
    json_t *part = json_is_array(value) ? json_array() : NULL, *member;
    size_t index, length = comparison->path.length;
    json_array_foreach (value, index, member)
        json_array_append_new(part, harmless_part(comparison, member, exposure));
    if (json_is_object(value))
        part = json_object();
    const char *key;
    json_object_foreach (value, key, member) {
        json_object_set_new(part, key, harmless_part(comparison, member, enter(comparison, key)));
        buffer_truncate(&comparison->path, length);
    }
    return part;
}

static int add_until_too_long(const char *data, size_t length, void *context)
{
    struct buffer *text = context;
    size_t room = MAX_VALUE_LENGTH + 1 - text->length;
    buffer_append(text, data, length < room ? length : room);
    return length < room ? 0 : -1;
}

/* Takes over `value`, which may be NULL. */
static json_t *shortened(json_t *value)
{
    struct buffer text = {0};
    json_dump_callback(value, add_until_too_long, &text, JSON_COMPACT | JSON_ENCODE_ANY);
    if (text.length > MAX_VALUE_LENGTH) {
        json_decref(value);
        buffer_truncate(&text, text_length_within(text.data, MAX_VALUE_LENGTH));
        buffer_add(&text, "...");
        value = json_string(text.data);
    }
    buffer_free(&text);
    return value;
}

/* A new reference to the items of `list` that `other` lacks, or to all of what is no short list. */
static json_t *distinct_part(json_t *list, json_t *other)
{
    if (!json_is_array(list) || !json_is_array(other) ||
        json_array_size(list) + json_array_size(other) > 2 * MAX_LIST_COMPARED_LENGTH)
        return json_incref(list);
    json_t *distinct = json_array(), *item;
    size_t index;
    json_array_foreach (list, index, item) {
        bool shared = false;
        for (size_t i = 0; i < json_array_size(other); i++)
            shared |= json_equal(item, json_array_get(other, i));
        if (!shared)
            json_array_append(distinct, item);
    }
    return distinct;
}

static void add_row(struct comparison *comparison, json_t *saw, json_t *truth,
                    enum exposure exposure)
{
    saw = harmless_part(comparison, saw, exposure);
    truth = harmless_part(comparison, truth, exposure);
    json_t *row = json_pack("{so}", "name", journal_text(comparison->path.data));
    bool withheld = saw == truth || json_equal(saw, truth);
    if (withheld) {
        json_object_set_new(row, "withheld", json_true());
    } else {
        json_object_set_new(row, "saw", shortened(distinct_part(saw, truth)));
        json_object_set_new(row, "truth", shortened(distinct_part(truth, saw)));
    }
    if (!withheld || comparison->has_both)
        json_array_append(comparison->rows, row);
    json_decref(row);
    json_decref(saw);
    json_decref(truth);
}

static void compare_objects(struct comparison *comparison, json_t *saw, json_t *truth);

static void compare_member(struct comparison *comparison, const char *key, json_t *saw,
                           json_t *truth)
{
    if (json_array_size(comparison->rows) == comparison->max_rows || json_equal(saw, truth))
        return;
    size_t length = comparison->path.length;
    enum exposure exposure = enter(comparison, key);
    if (exposure == PARTLY_HARMLESS && (json_is_object(saw) || json_is_object(truth)))
        compare_objects(comparison, saw, truth);
    else
        add_row(comparison, saw, truth, exposure);
    buffer_truncate(&comparison->path, length);
}

static void compare_objects(struct comparison *comparison, json_t *saw, json_t *truth)
{
    const char *key;
    json_t *member;
    json_object_foreach (truth, key, member)
        compare_member(comparison, key, json_object_get(saw, key), member);
    json_object_foreach (saw, key, member)
        if (json_object_get(truth, key) == NULL)
            compare_member(comparison, key, member, NULL);
}

json_t *field_diff(const struct kind_traits *kind, json_t *saw, json_t *truth)
{
    bool has_both = saw != NULL && truth != NULL;
    struct comparison comparison = {.fields = kind != NULL ? kind->reportable_fields : NULL,
                                    .has_both = has_both,
                                    .max_rows = has_both ? MAX_DIFFERENCES : MAX_OF_ONE_VERSION,
                                    .rows = json_array()};
    if (kind != NULL)
        compare_objects(&comparison, saw, truth);
    buffer_free(&comparison.path);
    return comparison.rows;
}
