#include "apis/k8s/schema/mismatch.h"

#include "apis/k8s/schema/go.h"

void place_add_path(struct buffer *out, const struct place *place)
{
    if (place->parent == NULL)
        return;
    place_add_path(out, place->parent);
    if (place->name == NULL)
        buffer_printf(out, "[%zu]", place->index);
    else
        buffer_printf(out, "%s%s", place->parent->parent != NULL ? "." : "", place->name);
}

static void add_struct_fields(struct buffer *out, const struct place *place)
{
    if (place->parent == NULL)
        return;
    add_struct_fields(out, place->parent);
    if (place->owner != NULL && !place->parent->apart)
        buffer_printf(out, ".%s", place->name);
}

static bool is_integer(const struct k8s_type *type)
{
    return type->form == TYPE_INT32 || type->form == TYPE_INT64 || type->form == TYPE_INT_OR_TEXT;
}

/* These types decode themselves, by way of a plainer one. */
static const char *printed_name(const struct k8s_type *type)
{
    if (type->form == TYPE_TIME || type->form == TYPE_MICRO_TIME)
        return "string";
    return type->form == TYPE_INT_OR_TEXT ? "int32" : type->go_name;
}

static void describe_for_json(struct buffer *out, const struct place *place,
                              const struct k8s_type *wanted, json_t *found)
{
    buffer_printf(out, "json: cannot unmarshal %s", go_json_type(found));
    if (json_is_number(found) && is_integer(wanted)) {
        buffer_add(out, " ");
        go_print(out, found);
    }
    const struct place *field = place;
    while (field->owner == NULL)
        field = field->parent;
    if (field->parent->apart) {
        buffer_add(out, " into Go value");
    } else {
        buffer_printf(out, " into Go struct field %s", field->owner);
        add_struct_fields(out, field);
    }
    buffer_printf(out, " of type %s", printed_name(wanted));
}

static void describe_for_strategic(struct buffer *out, const struct k8s_type *wanted, json_t *found)
{
    const char *kind = json_is_object(found)  ? "map"
                       : json_is_array(found) ? "slice"
                                              : go_type(found);
    if (wanted->form == TYPE_STRUCT)
        buffer_printf(out, "cannot restore struct from: %s", kind);
    else if (wanted->form == TYPE_MAP)
        buffer_printf(out, "cannot restore map from %s", kind);
    else if (wanted->form == TYPE_LIST || wanted->form == TYPE_BYTES)
        buffer_printf(out, "cannot restore slice from %s", kind);
    else if (wanted->form == TYPE_TEXT && json_is_integer(found))
        buffer_printf(out, "cannot convert int64 to %s", wanted->go_name);
    else
        buffer_printf(out, "unrecognized type: %s",
                      wanted->form == TYPE_TEXT ? "string" : printed_name(wanted));
}

static void describe_for_apply(struct buffer *out, const struct place *place,
                               const struct k8s_type *wanted, json_t *found)
{
    buffer_add(out, ".");
    place_add_path(out, place);
    if (is_integer(wanted)) {
        buffer_printf(out, ": expected numeric (int or float), got %s", go_type(found));
        return;
    }
    if (wanted->form == TYPE_BOOL)
        buffer_add(out, ": expected boolean, got &{");
    else if (wanted->form == TYPE_LIST)
        buffer_add(out, ": expected list, got &{");
    else if (wanted->form == TYPE_MAP || wanted->form == TYPE_STRUCT)
        buffer_add(out, ": expected map, got &{");
    else
        buffer_add(out, ": expected string, got &value.valueUnstructured{Value:");
    go_print(out, found);
    buffer_add(out, "}");
}

void mismatch_describe(struct buffer *out, enum dialect dialect, const struct place *place,
                       const struct k8s_type *wanted, json_t *found)
{
    if (dialect == DIALECT_APPLY)
        describe_for_apply(out, place, wanted, found);
    else if (dialect == DIALECT_STRATEGIC)
        describe_for_strategic(out, wanted, found);
    else
        describe_for_json(out, place, wanted, found);
}
