/* The four patches. The input is {live: OBJECT, patches: [{TYPE: PATCH}, ...]}, where a TYPE that
 * is not json, merge or strategic names the manager of an apply. No patch changes the object that
 * it is given, each result can be sent back, and a merge patch or an apply has no second effect. */
#include "apis/k8s/patch/patch.h"

#include "base/text.h"
#include "decoded.h"

static json_t *patched(struct decoding decoding, const char *type, json_t *live,
                       const struct buffer *body)
{
    const struct field_manager manager = {type, .force = *type == 'f'};
    json_t *before = json_deep_copy(live), *object;
    if (text_is(type, "json") || text_is(type, "merge") || text_is(type, "strategic")) {
        object = patch_object(&decoding,
                              *type == 'j'                      ? PATCH_JSON
                              : *type == 'm' || decoding.custom ? PATCH_MERGE
                                                                : PATCH_STRATEGIC,
                              live, body);
        if (object != NULL)
            managed_fields_update(&decoding, &manager, live, object);
    } else {
        object = patch_apply(&decoding, &manager, live, body);
    }
    require_decoded(&decoding, object);
    REQUIRE_SAME(live, before);
    json_decref(before);
    decoding_free(&decoding);
    return object;
}

/* Takes over `live`, and returns what follows it. */
static json_t *take_step(struct decoding decoding, const char *type, json_t *live, json_t *patch)
{
    struct buffer body = {0};
    buffer_add_json(&body, patch);
    json_t *object = patched(decoding, type, live, &body);
    /* As on the real server, an apply that empties a custom list removes it, and the next one puts
     * it back. */
    bool empties = decoding.custom && !text_is(type, "merge") && strstr(body.data, "[]") != NULL;
    /* Decoding turns a null item into an empty one, which the next apply takes for another. */
    if (object != NULL && !empties && !text_is(type, "json") && !text_is(type, "strategic") &&
        strstr(body.data, "null") == NULL) {
        json_t *again = patched(decoding, type, object, &body);
        /* As on the real server, an applied `rules: []` conflicts with the null that is stored. */
        REQUIRE(again != NULL || !text_is(type, "merge"));
        json_t *sides[] = {json_deep_copy(object), json_deep_copy(again != NULL ? again : object)};
        for (size_t i = 0; i < COUNT(sides); i++)
            json_object_del(json_object_get(sides[i], "metadata"), "managedFields");
        REQUIRE_SAME(sides[0], sides[1]);
        json_decref(sides[0]);
        json_decref(sides[1]);
        json_decref(again);
    }
    buffer_free(&body);
    if (object == NULL)
        return live;
    json_decref(live);
    return object;
}

static void run(const struct buffer *input)
{
    json_t *document = fuzz_document(input->data, input->length), *step, *patch;
    json_t *given = json_object_get(document, "live"),
           *schema = json_object_get(document, "schema");
    const struct decoding kind = {value_text_or(given, "apiVersion", "v1"),
                                  value_text_or(given, "kind", "ConfigMap"), schema != NULL,
                                  schema};
    struct decoding decoding = kind;
    /* No endpoint takes a kind with no name, or patches the one that has no metadata. */
    json_t *live =
        *kind.kind != '\0' && *kind.api_version != '\0' && !text_is(kind.kind, "DeleteOptions")
            ? schema_decode(&decoding, given)
            : NULL;
    const char *type;
    size_t index;
    json_array_foreach (live != NULL ? json_object_get(document, "patches") : NULL, index, step)
        json_object_foreach (step, type, patch)
            live = take_step(kind, type, live, patch);
    json_decref(live);
    decoding_free(&decoding);
    json_decref(document);
}

const struct target fuzz_patch = {"patch", run, .structured = true};
