/* The numbers are those of the package openapi.v2, from Google's gnostic. */
#include "apis/k8s/openapi/v2_protobuf.h"

#include "apis/k8s/protobuf/wire.h"
#include "base/text.h"
#include "base/value.h"

/* Writes the content of the message that stands for a JSON value. */
typedef void add_content(struct buffer *out, json_t *value);

static void add_message(struct buffer *out, unsigned number, add_content *add, json_t *value)
{
    if (value == NULL)
        return;
    size_t start = wire_open(out, number);
    add(out, value);
    wire_close(out, start);
}

static void add_texts(struct buffer *out, unsigned number, json_t *texts)
{
    ITEM_EACH (text, texts)
        wire_add_text(out, number, json_string_value(text));
}

/* Adds a pair of name and value for each member whose name has the prefix. */
static void add_named(struct buffer *out, unsigned number, const char *prefix, add_content *add,
                      json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        if (text_after(name, prefix) == NULL)
            continue;
        size_t start = wire_open(out, number);
        wire_add_text(out, 1, name);
        add_message(out, 2, add, value);
        wire_close(out, start);
    }
}

/* The field takes YAML, and JSON is YAML. */
static void add_any(struct buffer *out, json_t *value)
{
    size_t start = wire_open(out, 2);
    buffer_add_json(out, value);
    wire_close(out, start);
}

static void add_schema(struct buffer *out, json_t *schema);

static void add_named_schemas(struct buffer *out, json_t *schemas)
{
    add_named(out, 1, "", add_schema, schemas);
}

static void add_inner_schema(struct buffer *out, json_t *schema)
{
    if (json_is_boolean(schema))
        wire_add_integer(out, 2, json_is_true(schema));
    else
        add_message(out, 1, add_schema, schema);
}

static void add_type(struct buffer *out, json_t *type)
{
    wire_add_text(out, 1, json_string_value(type));
}

static void add_schema(struct buffer *out, json_t *schema)
{
    wire_add_text(out, 1, value_text(schema, "$ref"));
    wire_add_text(out, 2, value_text(schema, "format"));
    wire_add_text(out, 4, value_text(schema, "description"));
    add_texts(out, 19, value_member(schema, "required"));
    ITEM_EACH (value, value_member(schema, "enum"))
        add_message(out, 20, add_any, value);
    add_message(out, 21, add_inner_schema, value_member(schema, "additionalProperties"));
    add_message(out, 22, add_type, value_member(schema, "type"));
    add_message(out, 23, add_inner_schema, value_member(schema, "items"));
    add_message(out, 25, add_named_schemas, value_member(schema, "properties"));
    add_named(out, 31, "x-", add_any, schema);
}

/* It lies three messages deep: a parameter, not in the body, in the query. */
static void add_query_parameter(struct buffer *out, json_t *parameter)
{
    size_t any = wire_open(out, 1), not_in_body = wire_open(out, 2), in_query = wire_open(out, 3);
    wire_add_text(out, 2, value_text(parameter, "in"));
    wire_add_text(out, 4, value_text(parameter, "name"));
    wire_add_text(out, 6, value_text(parameter, "type"));
    wire_close(out, in_query);
    wire_close(out, not_in_body);
    wire_close(out, any);
}

static void add_operation(struct buffer *out, json_t *operation)
{
    add_texts(out, 7, value_member(operation, "consumes"));
    ITEM_EACH (parameter, value_member(operation, "parameters"))
        add_message(out, 8, add_query_parameter, parameter);
    add_named(out, 13, "x-", add_any, operation);
}

static void add_path(struct buffer *out, json_t *path)
{
    add_message(out, 8, add_operation, value_member(path, "patch"));
}

static void add_paths(struct buffer *out, json_t *paths)
{
    add_named(out, 2, "", add_path, paths);
}

static void add_info(struct buffer *out, json_t *info)
{
    wire_add_text(out, 1, value_text(info, "title"));
    wire_add_text(out, 2, value_text(info, "version"));
}

void openapi_add_v2_protobuf(struct buffer *out, json_t *document)
{
    wire_add_text(out, 1, value_text(document, "swagger"));
    add_message(out, 2, add_info, value_member(document, "info"));
    add_message(out, 8, add_paths, value_member(document, "paths"));
    add_message(out, 9, add_named_schemas, value_member(document, "definitions"));
}
