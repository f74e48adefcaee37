/* What comes before a run: discovery, workspaces and configuration versions. */
#include "apis/tfe/handlers.h"
#include "apis/tfe/reply.h"
#include "apis/tfe/routes.h"
#include "base/text.h"
#include "base/value.h"

/* The `cloud` block wants 2.5 or later. */
#define API_VERSION "2.6"

void tfe_serve_discovery(struct call *call)
{
    json_t *services = json_pack("{ss ss}", "tfe.v2", "/api/v2/", "tfe.v2.1", "/api/v2/");
    http_reply_json(&call->response, 200, services);
    json_decref(services);
}

void tfe_serve_ping(struct call *call)
{
    call->response.status = 204;
    http_add_header(&call->response, "TFP-API-Version", API_VERSION);
    http_add_header(&call->response, "TFP-AppName", "Terraform Enterprise");
}

void tfe_get_entitlements(struct call *call)
{
    const struct object *organization = &call->objects[0];
    char key[ID_HEX_SIZE];
    id_hex(id_of(call->world, organization->collection, organization->name), key);
    tfe_reply(call, 200,
              tfe_resource("entitlement-sets", "org-", key,
                           json_pack("{sb sb sb}", "operations", true, "cost-estimation", true,
                                     "sentinel", true)));
}

void tfe_get_workspace(struct call *call)
{
    struct tfe_site *site = call->state;
    const char *name = call->objects[0].name;
    char key[ID_HEX_SIZE];
    id_hex(id_of(call->world, site->workspaces, name), key);
    if (store_get(site->workspaces, name) == NULL) {
        store_put(site->workspaces, name, json_pack("{ss}", "key", key));
        json_object_set_new(site->workspace_names, key, json_string(name));
    }
    if (view_get(&call->view, site->workspaces, name) == NULL) {
        tfe_refuse(call, "NotFound", NULL);
        return;
    }
    /* Without the right to apply, Terraform stops there, and cannot take a plan for an apply. */
    tfe_reply(call, 200,
              tfe_resource("workspaces", "ws-", key,
                           json_pack("{ss sb ss ss s{sb sb}}", "name", strchr(name, '/') + 1,
                                     "operations", true, "execution-mode", "agent",
                                     "terraform-version", "latest", "permissions", "can-queue-run",
                                     true, "can-queue-apply", false)));
}

void tfe_get_state_version(struct call *call)
{
    tfe_refuse(call, "NotFound", "The workspace has no state.");
}

json_t *tfe_add_to_workspace(struct call *call, struct collection *collection, json_t *value)
{
    struct tfe_site *site = call->state;
    const char *workspace = call->objects[0].name;
    json_t *counts = value_ensure(site->counts, collection->kind, json_object);
    char *numbered =
        xasprintf("%s/%" JSON_INTEGER_FORMAT, workspace, value_count(counts, workspace, 1));
    char key[ID_HEX_SIZE];
    id_hex(id_of(call->world, collection, numbered), key);
    free(numbered);
    json_object_set_new(value, "key", json_string(key));
    json_object_set_new(value, "workspace", json_string(workspace));
    return store_put(collection, key, value)->value;
}

static void reply_configuration(struct call *call, int status, json_t *configuration)
{
    const char *key = value_text(configuration, "key");
    bool uploaded = value_is_true(configuration, "uploaded");
    json_t *attributes =
        json_pack("{ss so*}", "status", uploaded ? "uploaded" : "pending", "upload-url",
                  uploaded ? NULL : tfe_secret_url(call, "uploads", key));
    tfe_reply(call, status, tfe_resource("configuration-versions", "cv-", key, attributes));
}

void tfe_create_configuration(struct call *call)
{
    struct tfe_site *site = call->state;
    reply_configuration(
        call, 201,
        tfe_add_to_workspace(call, site->configurations, json_pack("{sb}", "uploaded", false)));
}

/* NULL if the call has been refused for want of it. */
static json_t *find_configuration(struct call *call)
{
    const struct tfe_site *site = call->state;
    json_t *configuration =
        record_value(view_get(&call->view, site->configurations, tfe_request_of(call)->key));
    if (configuration == NULL)
        tfe_refuse(call, "NotFound", NULL);
    return configuration;
}

/* Nothing reads the archive, so its size does not matter, and it is not kept. */
void tfe_upload_configuration(struct call *call)
{
    struct tfe_site *site = call->state;
    json_t *configuration = json_copy(find_configuration(call));
    if (configuration == NULL)
        return;
    json_object_set_new(configuration, "uploaded", json_true());
    store_put(site->configurations, tfe_request_of(call)->key, configuration);
    call->response.status = 200;
}

void tfe_get_configuration(struct call *call)
{
    json_t *configuration = find_configuration(call);
    if (configuration != NULL)
        reply_configuration(call, 200, configuration);
}
