#include "apis/k8s/table/table.h"

#include "apis/k8s/object.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/table/cells.h"
#include "apis/k8s/table/json_path.h"
#include "base/text.h"

static json_t *new_of_kind(const struct presentation *presentation, const char *kind,
                           json_t *metadata)
{
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "kind", json_string_nocheck(kind));
    json_object_set_new_nocheck(object, "apiVersion",
                                json_string_nocheck(presentation->meta_version));
    json_object_set_nocheck(object, "metadata", metadata);
    return object;
}

static json_t *metadata_only(const struct presentation *presentation, json_t *object)
{
    return new_of_kind(presentation, "PartialObjectMetadata", object_metadata(object));
}

static bool has_printer_columns(const struct presentation *presentation)
{
    return json_array_size(presentation->printer_columns) > 0;
}

/* A custom resource's own columns come after the name, in place of the age. */
static size_t fixed_columns(const struct presentation *presentation, const struct column *columns)
{
    size_t count = 0;
    while (columns[count].name != NULL)
        count++;
    return has_printer_columns(presentation) ? 1 : count;
}

static void add_definition(json_t *definitions, const char *name, const char *type,
                           const char *format, const char *description, json_int_t priority)
{
    json_array_append_new(definitions,
                          json_pack("{ss ss ss ss sI}", "name", name, "type", type, "format",
                                    format, "description", description, "priority", priority));
}

static json_t *definitions_of(const struct presentation *presentation, const struct column *columns)
{
    json_t *definitions = json_array(), *own;
    for (size_t i = 0, count = fixed_columns(presentation, columns); i < count; i++) {
        const struct column *column = &columns[i];
        const char *type = presentation->custom && column->fill == cell_age ? "date" : column->type;
        add_definition(definitions, column->name, type != NULL ? type : "string",
                       text_is(column->name, "Name") ? "name" : "", "", column->wide);
    }
    size_t index;
    json_array_foreach (presentation->printer_columns, index, own) {
        char *usual = xasprintf("Custom resource definition column (in JSONPath format): %s",
                                value_text_or(own, "jsonPath", ""));
        add_definition(definitions, value_text_or(own, "name", ""), value_text_or(own, "type", ""),
                       value_text_or(own, "format", ""), value_text_or(own, "description", usual),
                       value_integer(own, "priority"));
        free(usual);
    }
    return definitions;
}

static json_t *fixed_cell(const struct column *column, struct cell *cell)
{
    cell->value = column->path != NULL ? value_at(cell->object, column->path) : cell->object;
    json_t *value = column->fill(cell);
    if (value != NULL)
        return value;
    bool empty = cell->text.length == 0 && column->if_empty != NULL;
    return value_from_bytes(empty ? column->if_empty : buffer_text(&cell->text));
}

/* Null unless the value is of the column's type, or can be shown as it. */
static json_t *printer_cell(json_t *column, struct cell *cell)
{
    const char *type = value_text(column, "type");
    json_t *value = json_path_first(cell->object, value_text_or(column, "jsonPath", "?"));
    if (value == NULL || json_is_null(value))
        return json_null();
    if (text_is(type, "date") && json_is_string(value))
        return json_string(cell_add_age(cell, value) ? cell->text.data : "<invalid>");
    if (text_is(type, "string")) {
        if (json_is_string(value))
            return json_incref(value);
        go_marshal(&cell->text, value);
        return json_string(cell->text.data);
    }
    double real = json_real_value(value);
    if (text_is(type, "integer") && json_is_real(value) && real > -9e18 && real < 9e18)
        return json_integer((json_int_t)real);
    bool fits = (text_is(type, "integer") && json_is_integer(value)) ||
                (text_is(type, "number") && json_is_number(value)) ||
                (text_is(type, "boolean") && json_is_boolean(value));
    return fits ? json_incref(value) : json_null();
}

static json_t *row_of(const struct presentation *presentation, const struct column *columns,
                      json_t *object)
{
    json_t *cells = json_array(), *row = json_object();
    size_t fixed = fixed_columns(presentation, columns);
    for (size_t i = 0; i < fixed + json_array_size(presentation->printer_columns); i++) {
        struct cell cell = {object, .now_ms = presentation->now_ms};
        json_t *own = i < fixed ? NULL : json_array_get(presentation->printer_columns, i - fixed);
        json_array_append_new(cells, own != NULL ? printer_cell(own, &cell)
                                                 : fixed_cell(&columns[i], &cell));
        buffer_free(&cell.text);
    }
    json_object_set_new_nocheck(row, "cells", cells);
    if (text_is(presentation->include_object, "None"))
        json_object_set_new_nocheck(row, "object", json_null());
    else if (text_is(presentation->include_object, "Object"))
        json_object_set_nocheck(row, "object", object);
    else
        json_object_set_new_nocheck(row, "object", metadata_only(presentation, object));
    return row;
}

static json_t *table_of(const struct presentation *presentation, json_t *metadata, json_t *items)
{
    const struct column *columns = columns_of(presentation->api_version, presentation->kind);
    json_t *table = new_of_kind(presentation, "Table", metadata), *rows = json_array();
    for (size_t i = 0; i < json_array_size(items); i++)
        json_array_append_new(rows, row_of(presentation, columns, json_array_get(items, i)));
    json_object_set_new_nocheck(table, "columnDefinitions",
                                presentation->no_headers ? json_null()
                                                         : definitions_of(presentation, columns));
    json_object_set_new_nocheck(table, "rows", rows);
    return table;
}

json_t *present_object(const struct presentation *presentation, json_t *object)
{
    if (presentation->form == PRESENT_OBJECT)
        return json_incref(object);
    if (presentation->form != PRESENT_TABLE)
        return metadata_only(presentation, object);
    json_t *metadata =
        json_pack("{sO*}", "resourceVersion", object_meta(object, "resourceVersion"));
    json_t *items = json_pack("[O]", object), *table = table_of(presentation, metadata, items);
    json_decref(items);
    json_decref(metadata);
    return table;
}

static json_t *metadata_list_of(const struct presentation *presentation, json_t *metadata,
                                json_t *items)
{
    json_t *list = new_of_kind(presentation, "PartialObjectMetadataList", metadata);
    json_t *partial = json_array_size(items) > 0 ? json_array() : json_null();
    for (size_t i = 0; i < json_array_size(items); i++)
        json_array_append_new(partial, metadata_only(presentation, json_array_get(items, i)));
    json_object_set_new_nocheck(list, "items", partial);
    return list;
}

json_t *present_list(const struct presentation *presentation, json_t *metadata, json_t *items)
{
    json_t *shown = json_copy(metadata);
    if (text_is(value_text(shown, "continue"), ""))
        json_object_del(shown, "continue");
    json_t *list = presentation->form == PRESENT_TABLE
                       ? table_of(presentation, shown, items)
                       : metadata_list_of(presentation, shown, items);
    json_decref(shown);
    return list;
}
