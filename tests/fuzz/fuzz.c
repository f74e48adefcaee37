#include "fuzz.h"

#include <stdio.h>

#include "base/node.h"
#include "base/text.h"

static const struct target *const targets[] = {
    &fuzz_cel,     &fuzz_engine,   &fuzz_form,     &fuzz_patch,   &fuzz_protobuf,
    &fuzz_request, &fuzz_scenario, &fuzz_selector, &fuzz_webhook,
};

const struct target *target_named(const char *name)
{
    for (size_t i = 0; i < COUNT(targets); i++)
        if (text_is(targets[i]->name, name))
            return targets[i];
    fprintf(stderr, "there is no fuzz target \"%s\"\n", name);
    exit(2);
}

/* The copy has no spare capacity, so that ASan sees a read past its NUL. */
void target_run(const struct target *target, const void *data, size_t length)
{
    struct buffer input = {xcalloc(length + 1, 1), 0, length + 1};
    buffer_append(&input, data, length);
    target->run(&input);
    buffer_free(&input);
}

json_t *fuzz_document(const void *data, size_t length)
{
    struct problem problem = {0};
    struct node *root = node_parse(data, length, &problem);
    json_t *document = node_to_json(root);
    node_free(root);
    free(problem.message);
    return document;
}

void fuzz_fail(const char *file, int line, const char *promise)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

void fuzz_require_same(const char *file, int line, const json_t *value, const json_t *other)
{
    if (value == other || json_equal(value, other))
        return;
    struct buffer both = {0};
    buffer_add(&both, "these are the same\n");
    buffer_add_json(&both, value);
    buffer_add(&both, "\n");
    buffer_add_json(&both, other);
    fuzz_fail(file, line, both.data);
}
