#include "apis/osb/catalog.h"

#include <strings.h>

#include "base/text.h"
#include "base/value.h"
#include "jsonschema/jsonschema.h"

enum {
    LARGEST_SCHEMA = 64 << 10,
    MAX_FIELDS = 16,
};

/* Keeps every expiry within four-digit years. */
#define MAX_LIFETIME_MS (100 * 365 * 86400000LL)

static const char default_catalog[] =
    "- {id: demo-service-id, name: demo, description: A stand-in service., bindable: true,\n"
    "   instances_retrievable: true, bindings_retrievable: true, allow_context_updates: true,\n"
    "   plan_updateable: true, plans: [\n"
    "   {id: sync-plan-id, name: sync, description: Every operation ends at once.,\n"
    "    binding_rotatable: true, maintenance_info: {version: 1.0.0},\n"
    "    raceway: {mode: sync, binding_lifetime: 720h}},\n"
    "   {id: async-plan-id, name: async, description: Every operation has to be polled.,\n"
    "    binding_rotatable: true, maintenance_info: {version: 1.0.0},\n"
    "    raceway: {mode: async, binding_lifetime: 720h}}]}\n";

struct catalog_reader {
    struct osb_catalog *catalog;
    struct problem *problem;
    json_t *service;       /* being read */
    struct osb_plan *plan; /* being read */
};

struct catalog_field {
    const char *key;
    /* Returns a new value, or NULL for none. Without it, the value is a mapping of `members`. */
    json_t *(*read)(struct catalog_reader *reader, const struct node *node);
    bool required;
    int since;
    const struct catalog_field *members; /* of the value, or of each of its items */
};

static json_t *read_fields(struct catalog_reader *reader, const struct node *node,
                           const struct catalog_field *fields, json_t *value);

static json_t *read_string(struct catalog_reader *reader, const struct node *node)
{
    const char *text = read_text(node, reader->problem);
    if (text != NULL && *text == '\0')
        problem_at(reader->problem, node, "%s cannot be empty", node->key);
    return json_string(text);
}

static json_t *read_flag(struct catalog_reader *reader, const struct node *node)
{
    return json_boolean(read_bool(node, false, reader->problem));
}

static json_t *read_seconds(struct catalog_reader *reader, const struct node *node)
{
    return json_integer(read_integer(node, 1, INT32_MAX, 1, reader->problem));
}

static json_t *read_tags(struct catalog_reader *reader, const struct node *node)
{
    return read_texts(node, reader->problem);
}

static json_t *read_permissions(struct catalog_reader *reader, const struct node *node)
{
    static const char *const known[] = {"syslog_drain", "route_forwarding", "volume_mount", NULL};
    json_t *permissions = json_array();
    NODE_EACH (item, read_list(node, reader->problem))
        json_array_append_new(permissions,
                              json_string(known[read_word(item, known, 0, reader->problem)]));
    return permissions;
}

static json_t *read_mapping(struct catalog_reader *reader, const struct node *node)
{
    if (node_is_null(node))
        return NULL;
    if (node->type != NODE_MAPPING)
        problem_at(reader->problem, node, "%s must be a mapping", node->key);
    return node_to_json(node);
}

static bool is_semantic_version(const char *text)
{
    for (int part = 0; part < 3; part++) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || (digits > 1 && *text == '0') || (part < 2 && text[digits] != '.'))
            return false;
        text += digits + (part < 2);
    }
    for (const char *mark = "-+"; *mark != '\0'; mark++) {
        if (*text != *mark)
            continue;
        size_t length = strspn(++text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                       "0123456789-.");
        if (length == 0)
            return false;
        text += length;
    }
    return *text == '\0';
}

static json_t *read_semantic_version(struct catalog_reader *reader, const struct node *node)
{
    json_t *version = read_string(reader, node);
    if (version != NULL && !is_semantic_version(json_string_value(version)))
        problem_at(reader->problem, node, "version must be a semantic version, such as 1.0.0");
    return version;
}

static json_t *read_schema(struct catalog_reader *reader, const struct node *node)
{
    json_t *schema = read_mapping(reader, node);
    if (value_text(schema, "$schema") == NULL)
        problem_at(reader->problem, node, "a schema must name its draft in $schema");
    else if (json_dumpb(schema, NULL, 0, JSON_COMPACT) > LARGEST_SCHEMA)
        problem_at(reader->problem, node, "a schema cannot be larger than 64 kB");
    else if (reader->plan->checks_parameters)
        jsonschema_vet(node,
                       "to serve this schema unchecked, give the plan "
                       "\"raceway: {check_parameters: false}\"",
                       reader->problem);
    return schema;
}

static json_t *read_behaviour(struct catalog_reader *reader, const struct node *node)
{
    static const char *const modes[] = {"sync", "optional", "async", NULL};
    struct osb_plan *plan = reader->plan;
    struct problem *problem = reader->problem;
    read_keys(node,
              WORDS("mode", "binding_mode", "requires_app", "check_parameters", "binding_lifetime",
                    "credentials", "labels", "attributes"),
              problem);
    const struct node *binding_mode = node_get(node, "binding_mode");
    const struct node *lifetime = node_get(node, "binding_lifetime");
    bool fetchable = value_is_true(reader->service, "bindings_retrievable");
    plan->mode = read_word(node_get(node, "mode"), modes, MODE_SYNC, problem);
    plan->binding_mode =
        read_word(binding_mode, modes, fetchable ? plan->mode : MODE_SYNC, problem);
    if (plan->binding_mode != MODE_SYNC && !fetchable)
        problem_at(problem, binding_mode,
                   "the credentials of an asynchronous binding have to be fetched: give the service"
                   " \"bindings_retrievable: true\"");
    plan->requires_app = read_bool(node_get(node, "requires_app"), false, problem);
    plan->checks_parameters = read_bool(node_get(node, "check_parameters"), true, problem);
    plan->binding_lifetime_ms = read_duration(lifetime, 0, problem);
    if (plan->binding_lifetime_ms > MAX_LIFETIME_MS)
        problem_at(problem, lifetime, "binding_lifetime is longer than 100 years");
    plan->credentials = read_mapping(reader, node_get(node, "credentials"));
    plan->labels = read_mapping(reader, node_get(node, "labels"));
    plan->attributes = read_mapping(reader, node_get(node, "attributes"));
    return NULL;
}

static const struct catalog_field input_fields[] = {{"parameters", read_schema}, {0}};
static const struct catalog_field instance_schema_fields[] = {
    {"create", .members = input_fields}, {"update", .members = input_fields}, {0}};
static const struct catalog_field binding_schema_fields[] = {{"create", .members = input_fields},
                                                             {0}};
static const struct catalog_field schemas_fields[] = {
    {"service_instance", .members = instance_schema_fields},
    {"service_binding", .members = binding_schema_fields},
    {0},
};
static const struct catalog_field maintenance_fields[] = {
    {"version", read_semantic_version, .required = true}, {"description", read_string}, {0}};

/* `raceway` says how to read the schemas, so it comes first. */
static const struct catalog_field plan_fields[] = {
    {"raceway", read_behaviour},
    {"id", read_string, .required = true},
    {"name", read_string, .required = true},
    {"description", read_string, .required = true},
    {"metadata", read_mapping},
    {"free", read_flag},
    {"bindable", read_flag},
    {"binding_rotatable", read_flag, .since = SINCE_ROTATION},
    {"plan_updateable", read_flag, .since = SINCE_UPDATEABLE_PLANS},
    {"schemas", .since = SINCE_SCHEMAS, .members = schemas_fields},
    {"maximum_polling_duration", read_seconds, .since = SINCE_POLLING_DURATION},
    {"maintenance_info", .since = SINCE_MAINTENANCE_INFO, .members = maintenance_fields},
    {0},
};

/* Files `item` under the text that `value` has for `key`, which no earlier one may have had. */
static void file_under(struct map *map, void *item, json_t *value, const char *key,
                       const struct node *node, struct problem *problem)
{
    const char *text = value_text_or(value, key, "");
    struct slot *slot = map_slot(map, text);
    if (slot->value != NULL)
        problem_at(problem, node_get(node, key), "the %s \"%s\" is used twice", key, text);
    slot->value = item;
}

static json_t *read_plans(struct catalog_reader *reader, const struct node *node)
{
    json_t *plans = json_array();
    struct map names = {0};
    NODE_EACH (item, read_list(node, reader->problem)) {
        struct osb_plan *plan = reader->plan = NEW(struct osb_plan);
        list_append(&reader->catalog->plans, &plan->link);
        plan->checks_parameters = true;
        plan->value = read_fields(reader, item, plan_fields, json_object());
        plan->service = reader->service;
        plan->id = value_text(plan->value, "id");
        plan->name = value_text(plan->value, "name");
        plan->service_id = value_text(plan->service, "id");
        file_under(&reader->catalog->plans_by_id, plan, plan->value, "id", item, reader->problem);
        file_under(&names, plan, plan->value, "name", item, reader->problem);
        json_array_append_new(plans, plan->value);
    }
    if (json_array_size(plans) == 0)
        problem_at(reader->problem, node, "a service needs at least one plan");
    map_clear(&names, NULL);
    return plans;
}

/* Plans depend on the other fields, so they come last. */
static const struct catalog_field service_fields[] = {
    {"id", read_string, .required = true},
    {"name", read_string, .required = true},
    {"description", read_string, .required = true},
    {"tags", read_tags},
    {"requires", read_permissions},
    {"bindable", read_flag, .required = true},
    {"instances_retrievable", read_flag, .since = SINCE_FETCH},
    {"bindings_retrievable", read_flag, .since = SINCE_FETCH},
    {"allow_context_updates", read_flag, .since = SINCE_CONTEXT_UPDATES},
    {"metadata", read_mapping},
    {"dashboard_client", read_mapping},
    {"plan_updateable", read_flag},
    {"plans", read_plans, .required = true, .members = plan_fields},
    {0},
};

/* Fills `value` and returns it. */
static json_t *read_fields(struct catalog_reader *reader, const struct node *node,
                           const struct catalog_field *fields, json_t *value)
{
    const char *keys[MAX_FIELDS + 1] = {"extensions"};
    for (size_t i = 0; fields[i].key != NULL; i++)
        keys[i + 1] = fields[i].key;
    read_keys(node, keys, reader->problem);
    for (const struct catalog_field *field = fields; field->key != NULL; field++) {
        const struct node *member = field->required
                                        ? read_required(node, field->key, reader->problem)
                                        : node_get(node, field->key);
        if (!node_is_null(member))
            json_object_set_new(value, field->key,
                                field->read != NULL
                                    ? field->read(reader, member)
                                    : read_fields(reader, member, field->members, json_object()));
    }
    json_t *extensions = read_mapping(reader, node_get(node, "extensions")), *extension;
    const char *key;
    json_object_foreach (extensions, key, extension)
        for (const struct catalog_field *field = fields; field->key != NULL; field++)
            if (strcasecmp(field->key, key) == 0)
                problem_at(reader->problem, node_get(node, "extensions"),
                           "%s is a standard field, not an extension", key);
    if (reader->problem->message == NULL)
        json_object_update(value, extensions);
    json_decref(extensions);
    return value;
}

static void read_services(struct catalog_reader *reader, const struct node *node)
{
    struct osb_catalog *catalog = reader->catalog;
    struct map names = {0};
    NODE_EACH (item, read_list(node, reader->problem)) {
        json_t *service = reader->service = json_object();
        json_array_append_new(catalog->services,
                              read_fields(reader, item, service_fields, service));
        file_under(&catalog->services_by_id, service, service, "id", item, reader->problem);
        file_under(&names, service, service, "name", item, reader->problem);
    }
    map_clear(&names, NULL);
}

void osb_catalog_read(struct osb_catalog *catalog, const struct node *node, struct problem *problem)
{
    struct catalog_reader reader = {catalog, problem};
    catalog->services = json_array();
    if (node_is_null(node)) {
        struct node *services = node_parse(default_catalog, strlen(default_catalog), problem);
        read_services(&reader, services);
        node_free(services);
    } else if (node->type == NODE_SEQUENCE) {
        read_services(&reader, node);
    } else if (read_keys(node, WORDS("services"), problem)) {
        read_services(&reader, read_required(node, "services", problem));
    }
}

void osb_catalog_free(struct osb_catalog *catalog)
{
    LIST_EACH (struct osb_plan, plan, &catalog->plans) {
        json_decref(plan->credentials);
        json_decref(plan->labels);
        json_decref(plan->attributes);
        free(plan);
    }
    map_clear(&catalog->services_by_id, NULL);
    map_clear(&catalog->plans_by_id, NULL);
    json_decref(catalog->services);
    for (size_t i = 0; i < COUNT(catalog->texts); i++)
        buffer_free(&catalog->texts[i]);
}

static void adopt_plan(struct osb_catalog *catalog, json_t *service, json_t *value)
{
    const char *id = value_text(value, "id");
    if (id == NULL || osb_catalog_plan(catalog, id) != NULL)
        return;
    struct osb_plan *plan = map_slot(&catalog->plans_by_id, id)->value = NEW(struct osb_plan);
    *plan = (struct osb_plan){.id = id,
                              .name = value_text_or(value, "name", id),
                              .service_id = value_text(service, "id"),
                              .value = value,
                              .service = service};
    list_append(&catalog->plans, &plan->link);
}

void osb_catalog_adopt(struct osb_catalog *catalog, json_t *services)
{
    osb_catalog_free(catalog);
    *catalog = (struct osb_catalog){json_incref(services)};
    ITEM_EACH (service, services) {
        if (value_text(service, "id") == NULL)
            continue;
        map_slot(&catalog->services_by_id, value_text(service, "id"))->value = service;
        ITEM_EACH (plan, json_object_get(service, "plans"))
            adopt_plan(catalog, service, plan);
    }
}

/* A new array of the services or plans as that version knows them. */
static json_t *as_of_version(json_t *items, const struct catalog_field *fields, int version)
{
    json_t *shown = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_copy(json_array_get(items, i));
        for (const struct catalog_field *field = fields; field->key != NULL; field++) {
            json_t *member = json_object_get(item, field->key);
            if (field->since > version)
                json_object_del(item, field->key);
            else if (field->members != NULL && json_is_array(member))
                json_object_set_new(item, field->key,
                                    as_of_version(member, field->members, version));
        }
        json_array_append_new(shown, item);
    }
    return shown;
}

const struct buffer *osb_catalog_text(struct osb_catalog *catalog, int version)
{
    struct buffer *text = &catalog->texts[version];
    if (text->length == 0) {
        json_t *body = json_pack("{so}", "services",
                                 as_of_version(catalog->services, service_fields, version));
        buffer_add_json(text, body);
        json_decref(body);
    }
    return text;
}

json_t *osb_catalog_service(const struct osb_catalog *catalog, const char *id)
{
    return id != NULL ? map_get(&catalog->services_by_id, id) : NULL;
}

const struct osb_plan *osb_catalog_plan(const struct osb_catalog *catalog, const char *id)
{
    return id != NULL ? map_get(&catalog->plans_by_id, id) : NULL;
}

const char *osb_catalog_check_ids(const struct osb_catalog *catalog, const char *service_id,
                                  const char *plan_id)
{
    const struct osb_plan *plan = osb_catalog_plan(catalog, plan_id);
    if (service_id != NULL && osb_catalog_service(catalog, service_id) == NULL)
        return "service_id is not the id of a service in the catalog";
    if (plan_id != NULL && plan == NULL)
        return "plan_id is not the id of a plan in the catalog";
    if (service_id != NULL && plan != NULL && !text_is(plan->service_id, service_id))
        return "plan_id names a plan of another service";
    return NULL;
}

bool osb_plan_allows(const struct osb_plan *plan, const char *field)
{
    return value_is_true(json_object_get(plan->value, field) ? plan->value : plan->service, field);
}
