#include "jsonschema/place.h"

static void add_place(struct buffer *out, const struct json_place *place)
{
    if (place == NULL)
        return;
    add_place(out, place->parent);
    if (place->name == NULL)
        buffer_printf(out, "[%zu]", place->index);
    else if (place->is_key)
        buffer_printf(out, "[%s]", place->name);
    else
        buffer_printf(out, "%s%s", place->parent != NULL ? "." : "", place->name);
}

char *json_place_text(const struct json_place *place)
{
    struct buffer text = {0};
    add_place(&text, place);
    return buffer_take(&text);
}
