#include "apis/k8s/patch/documents.h"
#include "apis/k8s/schema/failure.h"
#include "base/text.h"
#include "base/value.h"

enum {
    MAX_OPERATIONS = 10000,
    MAX_COPIED_BYTES = 3 << 20,
    /* Values visited and items shifted: far above real use, and a second or so at the most. */
    MAX_EFFORT = 1 << 25,
    SHIFTS_PER_EFFORT = 64,
};

struct editor {
    json_t *document;
    size_t copied_bytes, effort;
};

/* Where a JSON Pointer leads: a key or an index in a container that may be changed. */
struct spot {
    json_t *container;
    struct buffer key;
    int depth;
};

/* Negative indexes count from the end. `count` is how many places there are. */
static bool index_of(const struct spot *spot, size_t count, size_t *index)
{
    int64_t number;
    if (!text_to_integer(buffer_text(&spot->key), &number) || number < -(int64_t)count ||
        number >= (int64_t)count)
        return false;
    *index = number < 0 ? count + number : (size_t)number;
    return true;
}

static json_t *value_in(const struct spot *spot)
{
    size_t index;
    if (json_is_object(spot->container))
        return json_object_get(spot->container, buffer_text(&spot->key));
    bool found = index_of(spot, json_array_size(spot->container), &index);
    return found ? json_array_get(spot->container, index) : NULL;
}

static bool replace_in(const struct spot *spot, json_t *value)
{
    size_t index;
    if (json_is_object(spot->container))
        return json_object_set_nocheck(spot->container, buffer_text(&spot->key), value) == 0;
    return index_of(spot, json_array_size(spot->container), &index) &&
           json_array_set(spot->container, index, value) == 0;
}

/* Reads the token after the slash at `at`, and returns its end. */
static const char *read_token(const char *at, struct buffer *token)
{
    buffer_truncate(token, 0);
    for (at++; *at != '\0' && *at != '/'; at++) {
        bool escape = at[0] == '~' && (at[1] == '0' || at[1] == '1');
        buffer_append(token, escape && at[1] == '1' ? "/" : at, 1);
        at += escape;
    }
    return at;
}

/* Containers on the way are copied if they are shared, and so at most once in a patch. */
static bool locate(struct editor *editor, const char *pointer, struct spot *spot)
{
    const char *at = pointer != NULL ? strchr(pointer, '/') : NULL;
    if (at == NULL)
        return false;
    spot->container = value_unshare(&editor->document);
    for (spot->depth = 1; *(at = read_token(at, &spot->key)) != '\0'; spot->depth++) {
        json_t *inner = value_in(spot);
        if (!json_is_object(inner) && !json_is_array(inner))
            return false;
        if (value_is_shared(inner)) {
            inner = json_copy(inner);
            editor->effort += json_object_size(inner) + json_array_size(inner);
            replace_in(spot, inner);
            json_decref(inner);
        }
        spot->container = inner;
    }
    return true;
}

/* Whether the value is shallow enough to stand at that depth. Adds roughly its size to `bytes`. */
static bool weigh(struct editor *editor, json_t *value, int depth, size_t *bytes)
{
    const char *key;
    size_t index;
    json_t *member;
    *bytes += 3 + json_string_length(value);
    json_object_foreach (value, key, member) {
        *bytes += 3 + strlen(key);
        if (!weigh(editor, member, depth + 1, bytes))
            return false;
    }
    json_array_foreach (value, index, member)
        if (!weigh(editor, member, depth + 1, bytes))
            return false;
    return ++editor->effort <= MAX_EFFORT && depth <= VALUE_MAX_DEPTH;
}

static bool insert_in(struct editor *editor, const struct spot *spot, json_t *value)
{
    size_t count = json_array_size(spot->container), index = count;
    if (json_is_object(spot->container))
        return replace_in(spot, value);
    if (!text_is(buffer_text(&spot->key), "-") && !index_of(spot, count + 1, &index))
        return false;
    editor->effort += (count - index) / SHIFTS_PER_EFFORT;
    return json_array_insert(spot->container, index, value) == 0;
}

static bool remove_in(struct editor *editor, const struct spot *spot)
{
    size_t count = json_array_size(spot->container), index;
    if (json_is_object(spot->container))
        return json_object_del(spot->container, buffer_text(&spot->key)) == 0;
    if (!index_of(spot, count, &index))
        return false;
    editor->effort += (count - index) / SHIFTS_PER_EFFORT;
    return json_array_remove(spot->container, index) == 0;
}

/* A missing member of an object reads as null. */
static json_t *value_or_null_in(const struct spot *spot)
{
    json_t *value = value_in(spot);
    return value == NULL && json_is_object(spot->container) ? json_null() : value;
}

/* A new reference to the value that the operation adds or tests for, or NULL. */
static json_t *operand_of(struct editor *editor, const char *name, json_t *operation)
{
    if (!text_is(name, "move") && !text_is(name, "copy")) {
        json_t *value = json_object_get(operation, "value");
        return value != NULL ? json_incref(value) : json_null();
    }
    struct spot from = {0};
    json_t *value = NULL;
    if (locate(editor, value_text(operation, "from"), &from))
        value = json_incref(value_or_null_in(&from));
    if (value != NULL && text_is(name, "move") && !remove_in(editor, &from)) {
        json_decref(value);
        value = NULL;
    }
    buffer_free(&from.key);
    return value;
}

static bool perform_at(struct editor *editor, const char *name, const struct spot *spot,
                       json_t *value)
{
    size_t uncounted = 0;
    if (text_is(name, "test"))
        return json_equal(value_or_null_in(spot), value);
    if (text_is(name, "remove"))
        return remove_in(editor, spot);
    if (!weigh(editor, value, spot->depth,
               text_is(name, "copy") ? &editor->copied_bytes : &uncounted))
        return false;
    if (text_is(name, "replace"))
        return replace_in(spot, value);
    return (text_is(name, "add") || text_is(name, "move") || text_is(name, "copy")) &&
           insert_in(editor, spot, value);
}

static bool perform_on_document(struct editor *editor, const char *name, json_t *value)
{
    if (text_is(name, "test"))
        return json_equal(editor->document, value);
    if (!text_is(name, "replace") || !json_is_object(value))
        return false;
    json_decref(editor->document);
    editor->document = json_incref(value);
    return true;
}

static bool perform(struct editor *editor, json_t *operation)
{
    const char *name = value_text(operation, "op"), *path = value_text(operation, "path");
    json_t *value = operand_of(editor, name, operation);
    if (value == NULL)
        return false;
    struct spot spot = {0};
    bool done = text_is(path, "")
                    ? perform_on_document(editor, name, value)
                    : locate(editor, path, &spot) && perform_at(editor, name, &spot, value);
    buffer_free(&spot.key);
    json_decref(value);
    return done && editor->copied_bytes <= MAX_COPIED_BYTES && editor->effort <= MAX_EFFORT;
}

json_t *json_patch(struct decoding *decoding, json_t *original, json_t *operations)
{
    if (json_array_size(operations) > MAX_OPERATIONS)
        return decoding_fail(decoding, 413, "RequestEntityTooLarge",
                             "Request entity too large: The allowed maximum operations in a JSON "
                             "patch is %d, got %zu",
                             MAX_OPERATIONS, json_array_size(operations));
    struct editor editor = {json_incref(original)};
    size_t index;
    json_t *operation;
    json_array_foreach (operations, index, operation) {
        if (!perform(&editor, operation)) {
            json_decref(editor.document);
            return decoding_fail_with(decoding, status_general(422));
        }
    }
    return editor.document;
}
