#include "apis/k8s/custom/schema.h"

#include <math.h>

#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/schema/formats.h"
#include "base/text.h"
#include "base/value.h"

/* What has no limit of its own is taken to fill a request, less its brackets or quotes. */
#define MOST_BYTES (3.0 * 1024 * 1024 - 2)

const char *custom_type_name(const struct jsonschema *schema)
{
    const char *name = json_string_value(schema->rules[KEYWORD_TYPE]);
    return name != NULL ? name : "";
}

bool custom_is_meta_field(const struct jsonschema *schema, const char *name)
{
    return custom_node(schema)->is_resource &&
           (text_is(name, "apiVersion") || text_is(name, "kind") || text_is(name, "metadata"));
}

/* NULL for no schema, or for one that CEL cannot see. */
static const struct cel_type *cel_type_of(const struct jsonschema *schema)
{
    return schema != NULL && custom_node(schema)->type.kind != CEL_ERROR
               ? &custom_node(schema)->type
               : NULL;
}

static const struct cel_type any_string = {CEL_STRING, "string", .max_size = MOST_BYTES};

static const struct cel_type *field_of_metadata(UNUSED const struct cel_type *type,
                                                const char *name)
{
    return text_is(name, "name") || text_is(name, "generateName") ? &any_string : NULL;
}

static bool declares_meta_fields(const struct jsonschema *schema)
{
    const struct jsonschema *metadata = jsonschema_property(schema, "metadata");
    return jsonschema_property(schema, "kind") && jsonschema_property(schema, "apiVersion") &&
           metadata && jsonschema_property(metadata, "name") &&
           jsonschema_property(metadata, "generateName");
}

static const struct cel_type *field_of(const struct cel_type *type, const char *name)
{
    static const struct cel_type metadata = {CEL_OBJECT, "metadata", .field = field_of_metadata};
    const struct jsonschema *schema = ((const struct custom_node *)type)->schema;
    if (custom_is_meta_field(schema, name) && !declares_meta_fields(schema))
        return text_is(name, "metadata") ? &metadata : &any_string;
    return cel_type_of(jsonschema_property(schema, name));
}

static const struct cel_type *no_field(UNUSED const struct cel_type *type, UNUSED const char *name)
{
    return NULL;
}

/* A property that has no type can be tested for and compared, but not looked into. */
static const struct cel_type *hidden_field_of(const struct cel_type *type, const char *name)
{
    static const struct cel_type sealed = {CEL_OBJECT, "object", .field = no_field};
    const struct jsonschema *property =
        jsonschema_property(((const struct custom_node *)type)->schema, name);
    return property == NULL ? NULL : property->types == 0 ? &sealed : &cel_types[CEL_DYN];
}

/* The format wants the standard alphabet, and yet the real server's CEL reads that of URLs. */
static struct cel_value read_bytes(struct cel_run *run, const char *text)
{
    struct buffer bytes = {0};
    size_t readable = strcspn(text, "+/");
    if (text[readable] == '\0' && base64_decode(&bytes, text))
        return cel_finish_text(run, CEL_BYTES, &bytes);
    buffer_free(&bytes);
    return cel_error(run, "Invalid byte formatted string %s: illegal base64 data at input byte %zu",
                     text, readable);
}

static struct cel_value read_duration(struct cel_run *run, const char *text)
{
    int64_t nanoseconds;
    return format_read_duration(text, &nanoseconds) ? cel_duration(nanoseconds)
                                                    : cel_error(run, "Invalid duration %s", text);
}

static struct cel_value read_date_time(struct cel_run *run, const char *text)
{
    struct cel_value time;
    return cel_parse_timestamp(text, &time)
               ? time
               : cel_error(run, "Invalid date-time formatted string %s", text);
}

static struct cel_value read_date(struct cel_run *run, const char *text)
{
    char *midnight = xasprintf("%sT00:00:00Z", text);
    struct cel_value time = read_date_time(run, midnight);
    free(midnight);
    return time;
}

static double limit_or(const struct jsonschema *schema, enum jsonschema_keyword keyword,
                       double factor, double absent)
{
    json_t *limit = schema->rules[keyword];
    return limit != NULL ? factor * fmax(json_number_value(limit), 0) : absent;
}

static void set_type(struct custom_node *node, enum cel_kind kind, double least_bytes,
                     double max_size)
{
    node->type = cel_types[kind];
    node->type.max_size = max_size;
    node->least_bytes = least_bytes;
}

static void type_string(struct custom_node *node)
{
    static const struct {
        const char *format;
        enum cel_kind kind;
        struct cel_value (*read)(struct cel_run *run, const char *text);
        double least_bytes, max_size;
    } formats[] = {
        {"byte", CEL_BYTES, read_bytes, 2},
        {"duration", CEL_DURATION, read_duration, 3, 32},
        {"date", CEL_TIMESTAMP, read_date, 12, 12},
        {"date-time", CEL_TIMESTAMP, read_date_time, 21, 32},
    };
    const struct jsonschema *schema = node->schema;
    double longest = schema->rules[KEYWORD_ENUM] != NULL ? 0 : MOST_BYTES;
    ITEM_EACH (choice, schema->rules[KEYWORD_ENUM])
        longest = fmax(longest, (double)json_string_length(choice));
    set_type(node, CEL_STRING, 2, limit_or(schema, KEYWORD_MAX_LENGTH, 4, longest));
    for (size_t i = 0; i < COUNT(formats); i++) {
        if (!text_is(json_string_value(schema->rules[KEYWORD_FORMAT]), formats[i].format))
            continue;
        set_type(node, formats[i].kind, formats[i].least_bytes,
                 formats[i].kind == CEL_BYTES ? limit_or(schema, KEYWORD_MAX_LENGTH, 1, MOST_BYTES)
                                              : formats[i].max_size);
        node->type.read = formats[i].read;
    }
}

/* A list or a map, whose entries take `overhead` bytes beside their values. */
static void type_container(struct custom_node *node, enum cel_kind kind,
                           const struct jsonschema *entry, enum jsonschema_keyword limit,
                           double overhead)
{
    if (cel_type_of(entry) == NULL)
        return;
    double room = floor(MOST_BYTES / (custom_node(entry)->least_bytes + overhead));
    set_type(node, kind, 2, limit_or(node->schema, limit, 1, room));
    node->type.item = cel_type_of(entry);
    node->type.key = kind == CEL_MAP ? &cel_types[CEL_STRING] : NULL;
}

static void type_object(struct custom_node *node)
{
    set_type(node, CEL_OBJECT, 2, 0);
    node->type.field = field_of;
    node->type.hidden_field = hidden_field_of;
    ITEM_EACH (name, node->schema->rules[KEYWORD_REQUIRED]) {
        const struct jsonschema *property =
            json_is_string(name) ? jsonschema_property(node->schema, json_string_value(name))
                                 : NULL;
        if (cel_type_of(property) != NULL && custom_node(property)->default_value == NULL)
            node->least_bytes +=
                (double)json_string_length(name) + custom_node(property)->least_bytes + 4;
    }
}

static void give_type(struct custom_node *node)
{
    const struct jsonschema *schema = node->schema;
    node->type.kind = CEL_ERROR;
    node->optional_type = (struct cel_type){CEL_OPTIONAL, "optional", .item = &node->type};
    if (schema->types == (JSONSCHEMA_INTEGER | JSONSCHEMA_STRING))
        set_type(node, CEL_DYN, 1, limit_or(schema, KEYWORD_MAX_LENGTH, 4, MOST_BYTES));
    else if (schema->types == JSONSCHEMA_STRING)
        type_string(node);
    else if (schema->types == JSONSCHEMA_BOOLEAN)
        set_type(node, CEL_BOOL, 4, 0);
    else if (schema->types == JSONSCHEMA_INTEGER || schema->types == JSONSCHEMA_NUMBER)
        set_type(node, schema->types == JSONSCHEMA_INTEGER ? CEL_INT : CEL_DOUBLE, 1, 0);
    else if (schema->types == JSONSCHEMA_ARRAY)
        type_container(node, CEL_LIST, schema->items, KEYWORD_MAX_ITEMS, 1);
    else if (schema->types == JSONSCHEMA_OBJECT &&
             json_is_object(schema->rules[KEYWORD_ADDITIONAL_PROPERTIES]))
        type_container(node, CEL_MAP, schema->additional, KEYWORD_MAX_PROPERTIES, 6);
    else if (schema->types == JSONSCHEMA_OBJECT)
        type_object(node);
}

static void inherit(struct custom_node *node, const struct jsonschema *child)
{
    if (child == NULL)
        return;
    node->has_rules |= custom_node(child)->has_rules;
    node->has_resources |= custom_node(child)->has_resources;
    node->has_unordered_lists |= custom_node(child)->has_unordered_lists;
}

static void extend(struct jsonschema *schema)
{
    json_t *source = schema->source, *default_value = value_member(source, "default");
    const char *list_type = schema->items != NULL ? value_text(source, X_LIST_TYPE) : NULL;
    struct custom_node *node = schema->extension = NEW(struct custom_node);
    node->schema = schema;
    node->default_value = json_is_null(default_value) ? NULL : default_value;
    node->preserves_unknown = value_is_true(source, X_PRESERVE);
    node->has_resources = node->is_resource = value_is_true(source, X_EMBEDDED);
    node->rule_count = json_array_size(value_member(source, X_RULES));
    node->has_rules = node->rule_count > 0;
    node->has_unordered_lists = text_is(list_type, "set") || text_is(list_type, "map");

    if (value_is_true(source, X_INT_OR_STRING))
        schema->types = JSONSCHEMA_INTEGER | JSONSCHEMA_STRING;
    schema->is_nullable = value_is_true(source, "nullable");
    schema->has_format = format_named(json_string_value(schema->rules[KEYWORD_FORMAT]));
    schema->item_keys = text_is(list_type, "map") ? value_member(source, X_LIST_KEYS) : NULL;

    give_type(node);
    node->type.is_unordered = node->has_unordered_lists;
    node->type.item_keys = schema->item_keys;
    inherit(node, schema->items);
    inherit(node, schema->additional);
    for (size_t i = 0; i < schema->properties.count; i++) {
        inherit(node, &schema->properties.schemas[i]);
        node->gives_defaults |= custom_node(&schema->properties.schemas[i])->default_value != NULL;
    }
}

static void release(void *extension)
{
    struct custom_node *node = extension;
    for (size_t i = 0; node->rules != NULL && i < node->rule_count; i++) {
        cel_program_free(node->rules[i].test);
        cel_program_free(node->rules[i].message);
        free(node->rules[i].test_error);
        free(node->rules[i].message_error);
    }
    free(node->rules);
    free(node);
}

struct jsonschema *custom_schema_compile(json_t *source)
{
    static const struct jsonschema_dialect dialect = {REGEX_GO, true, extend, release};
    struct jsonschema *schema = jsonschema_compile(source, &dialect);
    if (schema != NULL)
        custom_node(schema)->is_resource = true;
    return schema;
}

/* Sets `*problem` if there is an expression but no program. */
static struct cel_program *compile_expression(const struct cel_environment *environment,
                                              const char *expression, bool is_message,
                                              char **problem)
{
    if (expression == NULL)
        return NULL;
    struct buffer error = {0};
    struct cel_program *program = cel_compile(environment, expression, &error);
    if (program == NULL) {
        bool compiles = text_after(error.data, CEL_ERROR_MARK) == NULL;
        *problem = xasprintf("%s%s failed: %s",
                             is_message ? "messageExpression "
                             : compiles ? "program "
                                        : "",
                             compiles ? "instantiation" : "compilation", error.data);
    } else if (!cel_returns(program, is_message ? CEL_STRING : CEL_BOOL)) {
        *problem = xstrdup(is_message ? "messageExpression must evaluate to a string"
                                      : "cel expression must evaluate to a bool");
        cel_program_free(program);
        program = NULL;
    }
    buffer_free(&error);
    return program;
}

const struct custom_rule *custom_rules_of(const struct jsonschema *schema)
{
    struct custom_node *node = custom_node(schema);
    if (node->rules != NULL || node->rule_count == 0)
        return node->rules;
    node->rules = xcalloc(node->rule_count, sizeof(*node->rules));
    ITEM_EACH (source, value_member(schema->source, X_RULES)) {
        struct custom_rule *rule = &node->rules[source_index];
        const struct cel_variable variables[] = {
            [RULE_SELF] = {"self", &node->type},
            [RULE_OLD_SELF] = {"oldSelf", value_is_true(source, "optionalOldSelf")
                                              ? &node->optional_type
                                              : &node->type},
            {0},
        };
        struct cel_environment environment = {variables, kubernetes_libraries};
        rule->source = source;
        rule->test =
            compile_expression(&environment, value_text(source, "rule"), false, &rule->test_error);
        if (rule->test != NULL)
            rule->message = compile_expression(
                &environment, value_text(source, "messageExpression"), true, &rule->message_error);
    }
    return node->rules;
}

/* Reads ".name" or "['name']" into `name`. Returns its end, or NULL. */
static const char *read_path_step(const char *at, struct buffer *name)
{
    buffer_truncate(name, 0);
    if (*at == '.') {
        buffer_append(name, at + 1, strcspn(at + 1, ".[]"));
        return name->length > 0 ? at + 1 + name->length : NULL;
    }
    if ((at = text_after(at, "['")) == NULL)
        return NULL;
    for (; *at != '\'' && *at != '\0'; at++) {
        at += *at == '\\' && at[1] != '\0';
        buffer_append(name, at, 1);
    }
    return text_after(at, "']");
}

const char *custom_follow_path(const struct jsonschema **schema, const char *path,
                               bool takes_brackets, struct buffer *out)
{
    struct buffer name = {0};
    const char *problem = NULL;
    while (problem == NULL && *path != '\0') {
        const struct jsonschema *parent = *schema;
        if (*path == '[' && !takes_brackets)
            problem = "array notation is not allowed";
        else if ((path = read_path_step(path, &name)) == NULL)
            problem = "expected [ or . and then a name";
        else if ((*schema = jsonschema_member(parent, buffer_text(&name))) == NULL)
            problem = "does not refer to a valid field";
        else if (*schema == parent->additional)
            buffer_printf(out, "[%s]", buffer_text(&name));
        else
            buffer_printf(out, "%s%s", out->length > 0 ? "." : "", buffer_text(&name));
    }
    buffer_free(&name);
    return problem;
}
