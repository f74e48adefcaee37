#include "apis/k8s/schema/types.h"

#include "base/text.h"

const struct k8s_type *type_of_kind(const char *api_version, const char *kind)
{
    size_t low = 0, high = kind != NULL ? typed_kind_count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(typed_kinds[middle].kind, kind) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < typed_kind_count && text_is(typed_kinds[low].kind, kind); low++)
        if (*typed_kinds[low].api_version == '\0' ||
            text_is(typed_kinds[low].api_version, api_version))
            return typed_kinds[low].type;
    return NULL;
}

static const struct k8s_type *open_type(void)
{
    static const struct k8s_type *type;
    if (type == NULL)
        type = type_of_kind("meta.k8s.io/v1", "PartialObjectMetadata");
    return type;
}

const struct k8s_type *type_of_decoding(const struct decoding *decoding)
{
    const struct k8s_type *type =
        decoding->custom ? NULL : type_of_kind(decoding->api_version, decoding->kind);
    return type != NULL ? type : open_type();
}

bool type_is_open(const struct k8s_type *type)
{
    return type == open_type();
}

const struct k8s_type *type_at(const struct k8s_type *type, const char *path)
{
    char *copy = xstrdup(path), *rest = copy;
    while (type != NULL && rest != NULL) {
        const struct k8s_field *field = type_field(type, strsep(&rest, "."));
        type = field != NULL ? field->type : NULL;
    }
    free(copy);
    return type;
}

const struct k8s_field *type_choose(const struct k8s_type *choice, const json_t *value)
{
    const struct k8s_field *fields = choice->fields;
    size_t object = fields[1].type->form == TYPE_STRUCT, other = !object;
    bool is_other =
        fields[other].type->form == TYPE_LIST ? json_is_array(value) : json_is_boolean(value);
    return &fields[is_other ? other : object];
}
