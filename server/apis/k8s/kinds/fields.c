/* Defaults and checks that several kinds share. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/object.h"
#include "base/text.h"

static void apply_default(json_t *parent, const char *path, const char *json)
{
    size_t length = strcspn(path, "."), index;
    json_t *member = json_object_getn(parent, path, length), *item;
    if (*path == '*') {
        json_array_foreach (parent, index, item)
            apply_default(item, path + 2, json);
    } else if (path[length] == '.') {
        apply_default(member, path + length + 1, json);
    } else if (json_is_object(parent) &&
               (member == NULL || json_is_null(member) || text_is(json_string_value(member), ""))) {
        json_object_set_new(parent, path, json_loads(json, JSON_DECODE_ANY, NULL));
    }
}

void defaults_apply(json_t *object, const struct default_value *defaults)
{
    for (; defaults->path != NULL; defaults++)
        apply_default(object, defaults->path, defaults->json);
}

void check_immutable(const struct write *write, const char *path, json_t *causes)
{
    json_t *value = value_at(write->object, path);
    if (write->old != NULL && !values_match(value, value_at(write->old, path)))
        cause_invalid(causes, value, "field is immutable", "%s", path);
}

void check_at_least(json_t *object, const char *path, int least, json_t *causes)
{
    json_t *value = value_at(object, path);
    if (value != NULL && !json_is_null(value) &&
        (!json_is_integer(value) || json_integer_value(value) < least))
        cause_invalid(causes, value,
                      least > 0 ? "must be greater than 0" : "must be greater than or equal to 0",
                      "%s", path);
}
