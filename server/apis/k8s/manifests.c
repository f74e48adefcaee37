#include "apis/k8s/manifests.h"

#include "apis/k8s/cluster.h"
#include "base/node_write.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

/* The text of a member, or "". */
static const char *text_at(const struct node *mapping, const char *key)
{
    const struct node *member = node_get(mapping, key);
    return !node_is_null(member) && member->text != NULL ? member->text : "";
}

static const struct node *items(const struct node *document)
{
    const struct node *list = node_get(document, "items");
    return list != NULL && text_ends_with(text_at(document, "kind"), "List") ? list : NULL;
}

static bool is_needed_first(const struct node *document)
{
    return text_is_among(text_at(document, "kind"), WORDS("Namespace", "CustomResourceDefinition"));
}

static const struct resource *find_resource(const struct cluster *cluster,
                                            const struct node *document, struct problem *problem)
{
    const char *api_version = text_at(document, "apiVersion"), *kind = text_at(document, "kind");
    const struct resource *any = cluster_find_kind(cluster, api_version, kind);
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->served && text_is(resource->api_version, api_version) &&
            text_is(resource->kind->name, kind))
            return resource;
    if (text_is(kind, "Kustomization") || (*kind == '\0' && node_get(document, "resources")))
        problem_at(problem, document,
                   "this is a kustomization; apply a file with the output of `kubectl kustomize`");
    else if (*api_version == '\0' || *kind == '\0')
        problem_at(problem, document, "a Kubernetes object needs an apiVersion and a kind");
    else if (any != NULL)
        problem_at(problem, node_get(document, "apiVersion"), "%s is served as %s, not as %s", kind,
                   any->api_version, api_version);
    else
        problem_at(problem, node_get(document, "kind"),
                   "there is no kind %s in %s; for a custom resource, apply its CRD too", kind,
                   api_version);
    return NULL;
}

static void compose(void *state, const struct node *document, struct http_request *request,
                    struct problem *problem)
{
    const struct resource *resource = find_resource(state, document, problem);
    if (resource == NULL)
        return;
    const struct node *metadata = node_get(document, "metadata");
    const char *name = text_at(metadata, "name");
    /* Only a create can make up a name, or say that one is missing. */
    bool applies = *name != '\0';
    struct buffer target = {0};
    resource_add_path(&target, resource, text_at(metadata, "namespace"), name);
    buffer_printf(&target, "?fieldValidation=Strict&fieldManager=raceway%s",
                  applies ? "&force=true" : "");
    request->method = applies ? "PATCH" : "POST";
    http_set_target(request, target.data);
    http_add_request_header(request, "Content-Type",
                            applies ? "application/apply-patch+yaml" : "application/yaml");
    node_write(document, &request->body);
    buffer_free(&target);
}

/* The deepest node on a path such as "spec.containers[0].image", which ends at a quote or colon. */
static const struct node *node_near(const struct node *node, const char *path)
{
    path += strspn(path, ".[]");
    char *step = xstrndup(path, strcspn(path, ".[]\":"));
    const struct node *child = *step != '\0' ? node_get(node, step) : NULL;
    int64_t index;
    if (node->type == NODE_SEQUENCE && text_to_integer(step, &index))
        for (child = node->first; child != NULL && index > 0; index--)
            child = child->next;
    path += strlen(step);
    free(step);
    return child != NULL ? node_near(child, path) : node;
}

static const char *blamed_field(json_t *status)
{
    static const char unknown[] = "unknown field \"";
    const char *message = value_text_or(status, "message", "");
    const char *field = value_text(json_array_get(value_at(status, "details.causes"), 0), "field");
    if (field != NULL)
        return field;
    if ((field = strstr(message, unknown)) != NULL)
        return field + strlen(unknown);
    return (field = strstr(message, ": .")) != NULL ? field + strlen(": ") : "";
}

static void explain(const struct node *document, const struct http_response *refusal,
                    struct problem *problem)
{
    json_t *status = json_loads(buffer_text(&refusal->body), 0, NULL);
    problem_at(problem, node_near(document, blamed_field(status)), "%s",
               value_text_or(status, "message", buffer_text(&refusal->body)));
    json_decref(status);
}

const struct manifest_format k8s_manifests = {items, is_needed_first, compose, explain};
