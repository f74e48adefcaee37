#include "cli/terraform/tfstate.h"

#include <sys/stat.h>

#include "apis/apis.h"
#include "base/text.h"
#include "base/value.h"

/* Resources that exist only in the state or on this machine. */
static const char *const local_types[] = {"terraform_data", "null_", "random_",
                                          "time_",          "tls_",  "local_"};

/* Resources without an identity of their own, and the attribute that holds their parent's id. */
static const struct {
    const char *type, *parent;
} parts[] = {
    {"aws_app_cookie_stickiness_policy", "load_balancer"},
    {"aws_ec2_tag", "resource_id"},
    {"aws_elb_attachment", "elb"},
    {"aws_internet_gateway_attachment", "vpc_id"},
    {"aws_lb_cookie_stickiness_policy", "load_balancer"},
    {"aws_lb_ssl_negotiation_policy", "load_balancer"},
    {"aws_load_balancer_backend_server_policy", "load_balancer_name"},
    {"aws_load_balancer_listener_policy", "load_balancer_name"},
    {"aws_load_balancer_policy", "load_balancer_name"},
    {"aws_main_route_table_association", "vpc_id"},
    {"aws_proxy_protocol_policy", "load_balancer"},
    {"aws_route", "route_table_id"},
    {"aws_route_table_association", "route_table_id"},
    {"aws_security_group_rule", "security_group_id"},
};

static bool is_local(const char *type)
{
    for (size_t i = 0; i < COUNT(local_types); i++)
        if (text_after(type, local_types[i]) != NULL)
            return true;
    return false;
}

/* Only identities count: a real resource could quote one of Raceway's ids elsewhere. */
static bool is_marked(json_t *attributes)
{
    const char *identities[] = {
        value_text(attributes, "arn"), value_text(attributes, "id"),
        value_text(json_array_get(json_object_get(attributes, "metadata"), 0), "uid")};
    for (size_t i = 0; i < COUNT(identities); i++)
        for (const struct api *const *api = all_apis; identities[i] != NULL && *api != NULL; api++)
            if ((*api)->id_mark != NULL && strstr(identities[i], (*api)->id_mark) != NULL)
                return true;
    return false;
}

/* A new object whose keys are the ids of the marked resources. */
static json_t *marked_ids(json_t *state)
{
    json_t *ids = json_object(), *resource, *instance;
    size_t index, instance_index;
    json_array_foreach (json_object_get(state, "resources"), index, resource)
        json_array_foreach (json_object_get(resource, "instances"), instance_index, instance)
            if (!text_is(value_text(resource, "mode"), "data") &&
                is_marked(json_object_get(instance, "attributes")))
                json_object_set(ids, value_text_at(instance, "attributes.id"), json_true());
    return ids;
}

static bool is_part_of(json_t *parent_ids, const char *type, json_t *attributes)
{
    for (size_t i = 0; i < COUNT(parts); i++)
        if (text_is(type, parts[i].type))
            return json_object_get(parent_ids, value_text(attributes, parts[i].parent)) != NULL;
    return false;
}

static char *find_real_resource(json_t *state, json_t *own_ids)
{
    size_t index, instance_index;
    json_t *resource, *instance;
    /* Before Terraform 0.12, resources stood under their modules. */
    json_array_foreach (json_object_get(state, "modules"), index, resource) {
        void *first = json_object_iter(json_object_get(resource, "resources"));
        if (first != NULL)
            return xstrdup(json_object_iter_key(first));
    }
    json_array_foreach (json_object_get(state, "resources"), index, resource) {
        const char *type = value_text_or(resource, "type", "");
        if (text_is(value_text(resource, "mode"), "data") || is_local(type))
            continue;
        json_array_foreach (json_object_get(resource, "instances"), instance_index, instance)
            if (!is_marked(json_object_get(instance, "attributes")) &&
                !is_part_of(own_ids, type, json_object_get(instance, "attributes")))
                return xasprintf("%s.%s", type, value_text_or(resource, "name", ""));
    }
    return NULL;
}

char *tfstate_find_real(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return NULL;
    json_t *state = json_load_file(path, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    bool readable = json_is_object(state) && json_object_get(state, "encrypted_data") == NULL;
    json_t *own_ids = marked_ids(state);
    char *real =
        readable ? find_real_resource(state, own_ids) : xstrdup("what cannot be read as state");
    json_decref(own_ids);
    json_decref(state);
    return real;
}
