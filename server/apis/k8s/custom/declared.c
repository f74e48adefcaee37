#include "apis/k8s/custom/declared.h"

#include "apis/k8s/custom/schema.h"
#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/patch/fields.h"
#include "apis/k8s/schema/layout.h"
#include "apis/k8s/schema/mismatch.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

struct declared_walk {
    struct buffer path, *error;
};

static void check(struct declared_walk *walk, json_t *schema, json_t *value, bool keeps_unknown);

/* False, with an error, for a value of another type. */
static bool check_type(struct declared_walk *walk, json_t *schema, json_t *value)
{
    const struct {
        const char *name;
        enum type_form form;
        bool fits;
    } types[] = {
        {"object", TYPE_MAP, json_is_object(value)},
        {"array", TYPE_LIST, json_is_array(value)},
        {"string", TYPE_TEXT, json_is_string(value)},
        {"boolean", TYPE_BOOL, json_is_boolean(value)},
        {"integer", TYPE_INT64, json_is_number(value)},
        {"number", TYPE_INT64, json_is_number(value)},
    };
    for (size_t i = 0; i < COUNT(types); i++) {
        if (types[i].fits || !text_is(value_text(schema, "type"), types[i].name))
            continue;
        mismatch_describe(walk->error, DIALECT_APPLY,
                          &(struct place){&(struct place){0}, buffer_text(&walk->path) + 1},
                          &(struct k8s_type){types[i].form}, value);
        return false;
    }
    return true;
}

static struct layout layout_for(json_t *schema)
{
    return (struct layout){.schema = schema, .custom = true};
}

/* Claiming fields finds the items that lack or repeat a key, but stops at an atomic value. */
static void check_part(struct declared_walk *walk, bool is_in_atom, json_t *schema, json_t *part,
                       bool keeps_unknown)
{
    check(walk, schema, part, keeps_unknown);
    if (!is_in_atom || walk->error->length > 0)
        return;
    struct buffer problem = {0};
    json_decref(fields_claimed(layout_for(schema), part, &problem));
    if (problem.length > 0)
        buffer_printf(walk->error, "%s%s", walk->path.data, problem.data);
    buffer_free(&problem);
}

static void check_items(struct declared_walk *walk, json_t *schema, json_t *list,
                        bool keeps_unknown)
{
    struct buffer identity = {0};
    size_t outer = walk->path.length;
    ITEM_EACH (item, list) {
        buffer_truncate(&identity, 0);
        if (value_member(schema, X_LIST_KEYS) == NULL)
            buffer_printf(&walk->path, "[%zu]", item_index);
        else if (layout_add_identity(&identity, layout_for(schema), item))
            field_set_add_step(&walk->path, identity.data);
        else
            break;
        check_part(walk, !layout_is_granular(layout_for(schema), list),
                   value_member(schema, "items"), item, keeps_unknown);
        buffer_truncate(&walk->path, outer);
    }
    buffer_free(&identity);
}

static void check_members(struct declared_walk *walk, json_t *schema, json_t *object,
                          bool keeps_unknown)
{
    json_t *properties = value_member(schema, "properties"), *member;
    json_t *additional = value_member(schema, "additionalProperties");
    size_t outer = walk->path.length;
    bool is_resource = outer == 0 || value_is_true(schema, X_EMBEDDED);
    bool is_atom = !layout_is_granular(layout_for(schema), object);
    bool is_open = keeps_unknown || additional != NULL || (properties == NULL && !is_resource);
    const char *name;
    json_object_foreach (object, name, member) {
        if (is_resource && text_is_among(name, WORDS("apiVersion", "kind", "metadata")))
            continue;
        json_t *own = value_member(properties, name);
        buffer_printf(&walk->path, ".%s", name);
        if (own == NULL && !is_open && walk->error->length == 0)
            buffer_printf(walk->error, "%s: field not declared in schema", walk->path.data);
        check_part(walk, is_atom, own != NULL ? own : additional, member, keeps_unknown);
        buffer_truncate(&walk->path, outer);
    }
}

static void check(struct declared_walk *walk, json_t *schema, json_t *value, bool keeps_unknown)
{
    if (!json_is_object(schema) || json_is_null(value) || walk->error->length > 0 ||
        !check_type(walk, schema, value))
        return;
    keeps_unknown |= value_is_true(schema, X_PRESERVE);
    if (json_is_object(value))
        check_members(walk, schema, value, keeps_unknown);
    else
        check_items(walk, schema, value, keeps_unknown);
}

void custom_check_declared(json_t *schema, json_t *applied, struct buffer *error)
{
    struct declared_walk walk = {.error = error};
    check(&walk, schema, applied, false);
    buffer_free(&walk.path);
}
