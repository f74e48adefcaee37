/* The AWS form: no parameter is lost, their order and place do not matter, and what is read can be
 * written and read again. */
#include "apis/aws/form.h"

#include "fuzz.h"

/* A new object, or NULL for a refusal. */
static json_t *read_form(const char *target, const struct buffer *body)
{
    struct http_request request = {.body = *body};
    http_set_target(&request, target);
    char *message;
    json_t *params = form_read(&request, NULL, &message);
    free(request.path);
    REQUIRE(json_is_object(params));
    if (message == NULL)
        return params;
    free(message);
    json_decref(params);
    return NULL;
}

static size_t count_leaves(json_t *value)
{
    size_t count = json_is_string(value), index;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        count += count_leaves(member);
    json_array_foreach (value, index, member)
        count += count_leaves(member);
    return count;
}

/* Appends the pairs last first, and returns how many there are. */
static size_t add_reversed(struct buffer *out, const struct buffer *form)
{
    size_t count = 0;
    for (size_t end = form->length, start; end > 0; end = start - (start > 0)) {
        const char *mark = memrchr(form->data, '&', end);
        start = mark != NULL ? (size_t)(mark + 1 - form->data) : 0;
        buffer_append(out, form->data + start, end - start);
        buffer_add(out, "&");
        count += end > start;
    }
    return count;
}

static void run(const struct buffer *input)
{
    json_t *params = read_form("/", input);
    struct buffer text = {0};
    buffer_add(&text, "/?");
    size_t pairs = add_reversed(&text, input);
    if (strlen(text.data) == text.length) {
        json_t *from_query = read_form(text.data, &(struct buffer){0});
        REQUIRE_SAME(params, from_query);
        json_decref(from_query);
    }
    if (params != NULL) {
        REQUIRE(count_leaves(params) == pairs);
        buffer_truncate(&text, 0);
        form_write(&text, params);
        /* Writing spells out ".member", which can take a name past its limits. */
        json_t *again = read_form("/", &text);
        if (again != NULL)
            REQUIRE_SAME(params, again);
        json_decref(again);
    }
    buffer_free(&text);
    json_decref(params);
}

const struct target fuzz_form = {"form", run};
