#include "apis/k8s/request.h"

#include "apis/k8s/object.h"
#include "base/hash.h"
#include "base/text.h"

const char *request_option(const struct request *request, const char *name)
{
    return value_text_or(request->query, name, "");
}

bool request_flag(const struct request *request, const char *name)
{
    const char *value = value_text(request->query, name);
    return value != NULL && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0;
}

json_t *request_target(struct call *call)
{
    const struct request *request = request_of(call);
    if (resource_get(request->resource, &call->view, request->namespace, request->name) == NULL)
        return NULL;
    return resource_get(request->resource, NULL, request->namespace, request->name);
}

/* Names depend on the seed and on how many came from this prefix, not on other requests. */
static char *generate_name(struct call *call, const char *prefix)
{
    const struct request *request = request_of(call);
    int length = (int)text_length_within(prefix, MAX_NAME_PREFIX_LENGTH);
    char *key = xasprintf("%s %s/%.*s", request->plural, request->namespace, length, prefix);
    char *name = NULL;
    do {
        json_int_t count = value_count(cluster_of(call)->generated_names, key, 1);
        free(name);
        name =
            name_generate(prefix, hash_number(hash_text(call->world->seed, key), (uint64_t)count));
    } while (resource_get(request->resource, NULL, request->namespace, name) != NULL);
    free(key);
    return name;
}

const char *request_new_name(struct call *call, json_t *object)
{
    struct request *request = request_of(call);
    const char *name = object_text(object, "name"), *prefix = object_text(object, "generateName");
    if (*name != '\0' || *prefix == '\0' || request->resource == NULL)
        return name;
    if (request->generated_name == NULL)
        request->generated_name = generate_name(call, prefix);
    return request->generated_name;
}

void request_find_resource(struct call *call)
{
    struct request *request = request_of(call);
    request->resource =
        cluster_find(cluster_of(call), request->group, request->version, request->plural);
}

json_t *request_check_name(const char *name)
{
    json_t *problems = name_problems(NAME_PATH_SEGMENT, name);
    if (problems == NULL)
        return NULL;
    json_t *refusal = status_bad_request("Name parameter invalid: \"%s\": %s", name,
                                         json_string_value(json_array_get(problems, 0)));
    json_decref(problems);
    return refusal;
}

struct write write_begin(struct call *call)
{
    const struct request *request = request_of(call);
    return (struct write){
        .cluster = cluster_of(call),
        .call = call,
        .resource = request->resource,
        .subresource = resource_subresource(request->resource, request->subresource),
        .namespace = request->names_namespace ? request->namespace : "",
        .name = request->name,
        .dry_run = request->dry_run,
    };
}

void request_free(struct request *request)
{
    json_decref(request->user.info);
    json_decref(request->user.impersonator);
    decoding_free(&request->decoding);
    json_decref(request->query);
    json_decref(request->agent);
    json_decref(request->mutating_webhooks);
    json_decref(request->validating_webhooks);
    free(request->generated_name);
    free(request->selected_name);
    free(request->body_version);
    free(request->text);
}
