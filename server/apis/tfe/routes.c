#include "apis/tfe/routes.h"

#include <strings.h>

#include "apis/tfe/handlers.h"
#include "apis/tfe/reply.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/text.h"
#include "base/value.h"

#define API "/api/v2/"
#define ARCHIVE "/_archivist/"
#define DISCOVERY "/.well-known/terraform.json"

enum {
    MAX_NAME_LENGTH = 90,
    MAX_WILDCARDS = 2,
};

const struct tfe_route tfe_routes[] = {
    {"discovery", "GET", DISCOVERY, EFFECT_READ, TFE_NOTHING, TFE_OPEN, tfe_serve_discovery},
    {"ping", "GET", API "ping", EFFECT_READ, TFE_NOTHING, TFE_OPEN, tfe_serve_ping},
    {"entitlements.get", "GET", API "organizations/*/entitlement-set", EFFECT_READ,
     TFE_ORGANIZATION, TFE_BY_TOKEN, tfe_get_entitlements},
    {"workspaces.get", "GET", API "organizations/*/workspaces/*", EFFECT_READ,
     TFE_WORKSPACE_BY_NAME, TFE_BY_TOKEN, tfe_get_workspace},
    {"state_versions.get", "GET", API "workspaces/ws-*/current-state-version", EFFECT_READ,
     TFE_WORKSPACE, TFE_BY_TOKEN, tfe_get_state_version},
    {"configurations.create", "POST", API "workspaces/ws-*/configuration-versions", EFFECT_CREATE,
     TFE_WORKSPACE, TFE_BY_TOKEN, tfe_create_configuration},
    {"configurations.upload", "PUT", ARCHIVE "uploads/*/*", EFFECT_UPDATE, TFE_CONFIGURATION,
     TFE_BY_SECRET, tfe_upload_configuration},
    {"configurations.get", "GET", API "configuration-versions/cv-*", EFFECT_READ, TFE_CONFIGURATION,
     TFE_BY_TOKEN, tfe_get_configuration},
    {"runs.create", "POST", API "runs", EFFECT_CREATE, TFE_WORKSPACE_IN_BODY, TFE_BY_TOKEN,
     tfe_create_run},
    {"runs.get", "GET", API "runs/run-*", EFFECT_READ, TFE_RUN, TFE_BY_TOKEN, tfe_get_run},
    {"runs.events", "GET", API "runs/run-*/run-events", EFFECT_READ, TFE_RUN, TFE_BY_TOKEN,
     tfe_list_run_events},
    {"runs.cancel", "POST", API "runs/run-*/actions/cancel", EFFECT_UPDATE, TFE_RUN, TFE_BY_TOKEN,
     tfe_cancel_run},
    {"plans.get", "GET", API "plans/plan-*", EFFECT_READ, TFE_RUN, TFE_BY_TOKEN, tfe_get_plan},
    {"plans.log", "GET", ARCHIVE "logs/*/*", EFFECT_READ, TFE_RUN, TFE_BY_SECRET, tfe_get_plan_log},
    {"cost_estimates.get", "GET", API "cost-estimates/ce-*", EFFECT_READ, TFE_RUN, TFE_BY_TOKEN,
     tfe_get_cost_estimate},
    {"policy_checks.get", "GET", API "policy-checks/polchk-*", EFFECT_READ, TFE_RUN, TFE_BY_TOKEN,
     tfe_get_policy_check},
    {"policy_checks.output", "GET", API "policy-checks/polchk-*/output", EFFECT_READ, TFE_RUN,
     TFE_BY_TOKEN, tfe_get_policy_output},
    {0},
};

/* What a wildcard took, within the path. */
struct piece {
    const char *start;
    int length;
};

bool tfe_claims(const struct http_request *request)
{
    return text_after(request->path, API) != NULL || text_after(request->path, ARCHIVE) != NULL ||
           text_is(request->path, DISCOVERY);
}

static bool path_fits(const char *path, const char *pattern, struct piece *pieces)
{
    for (; *pattern != '\0'; pattern++) {
        if (*pattern != '*') {
            if (*path++ != *pattern)
                return false;
            continue;
        }
        *pieces = (struct piece){path, (int)strcspn(path, "/")};
        path += pieces++->length;
    }
    return *path == '\0';
}

static bool is_name(struct piece piece)
{
    size_t length = strspn(piece.start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                        "0123456789-_");
    return length == (size_t)piece.length && length > 0 && length <= MAX_NAME_LENGTH;
}

static char *secret_of(const struct call *call, const char *key, char out[ID_HEX_SIZE])
{
    return id_hex(hash_text(hash_text(call->world->seed, "secret"), key), out);
}

json_t *tfe_secret_url(const struct call *call, const char *place, const char *key)
{
    const char *authority = http_header(&call->request, "Host");
    struct host host;
    char secret[ID_HEX_SIZE];
    if (authority == NULL || !host_parse(authority, &host))
        authority = text_after(call->world->endpoint.url, "http://");
    return json_sprintf("%s://%s" ARCHIVE "%s/%s/%s", call->request.tls ? "https" : "http",
                        authority, place, key, secret_of(call, key, secret));
}

/* Any token will do, and none is kept. */
static bool is_admitted(const struct call *call, struct piece last)
{
    const struct tfe_request *request = tfe_request_of(call);
    const char *credentials = http_header(&call->request, "Authorization");
    char secret[ID_HEX_SIZE];
    if (request->route->access == TFE_BY_SECRET)
        return text_is(last.start, secret_of(call, request->key, secret));
    return request->route->access == TFE_OPEN ||
           (credentials != NULL && strncasecmp(credentials, "Bearer ", strlen("Bearer ")) == 0 &&
            credentials[strlen("Bearer ")] != '\0');
}

static bool read_body(struct call *call)
{
    const struct buffer *body = &call->request.body;
    json_error_t error;
    call->params = json_loadb(buffer_text(body), body->length, 0, &error);
    if (call->request.oversized)
        tfe_refuse(call, "PayloadTooLarge", NULL);
    else if (call->params == NULL || value_is_too_deep(call->params))
        tfe_refuse(call, "BadRequest", "The body is not JSON, or is nested too deeply.");
    else if (!json_is_object(json_object_get(call->params, "data")))
        tfe_refuse(call, "UnprocessableEntity", "The body needs an object under \"data\".");
    return call->response.status == 0;
}

static struct piece workspace_in_body(const struct call *call)
{
    const char *id = value_text_at(call->params, "data.relationships.workspace.data.id");
    const char *key = text_after(id, "ws-");
    return key != NULL ? (struct piece){key, (int)strnlen(key, ID_HEX_SIZE)} : (struct piece){""};
}

/* The name of the workspace that the object with the request's key is in, or NULL. */
static const char *workspace_of_key(const struct call *call)
{
    const struct tfe_site *site = call->state;
    const struct tfe_request *request = tfe_request_of(call);
    enum tfe_subject subject = request->route->subject;
    if (subject != TFE_RUN && subject != TFE_CONFIGURATION)
        return value_text(site->workspace_names, request->key);
    const struct collection *collection = subject == TFE_RUN ? site->runs : site->configurations;
    return value_text(record_value(store_get(collection, request->key)), "workspace");
}

/* Ids change with the seed, so a call on anything in a workspace concerns that workspace. One that
 * names nothing valid concerns nothing: its path may hold a secret. */
static void find_subject(struct call *call, const struct piece *pieces)
{
    const struct tfe_site *site = call->state;
    struct tfe_request *request = tfe_request_of(call);
    enum tfe_subject subject = request->route->subject;
    char name[2 * (MAX_NAME_LENGTH + 1)];
    if (subject == TFE_ORGANIZATION && is_name(pieces[0])) {
        snprintf(name, sizeof(name), "%.*s", pieces[0].length, pieces[0].start);
        call_concerns(call, site->organizations, name);
    } else if (subject == TFE_WORKSPACE_BY_NAME && is_name(pieces[0]) && is_name(pieces[1])) {
        snprintf(name, sizeof(name), "%.*s/%.*s", pieces[0].length, pieces[0].start,
                 pieces[1].length, pieces[1].start);
        call_concerns(call, site->workspaces, name);
    } else if (subject >= TFE_WORKSPACE && pieces[0].length == ID_HEX_SIZE - 1) {
        memcpy(request->key, pieces[0].start, ID_HEX_SIZE - 1);
        const char *workspace = workspace_of_key(call);
        if (workspace != NULL)
            call_concerns(call, site->workspaces, workspace);
    }
}

void tfe_decode(struct call *call)
{
    struct tfe_request *request = tfe_request_of(call);
    struct piece pieces[MAX_WILDCARDS] = {{""}, {""}};
    const struct tfe_route *route = tfe_routes;
    while (route->operation != NULL && !(text_is(call->request.method, route->method) &&
                                         path_fits(call->request.path, route->path, pieces)))
        route++;
    if (route->operation == NULL) {
        tfe_refuse(call, "NotFound", "Raceway serves only what terraform init and plan ask for.");
        return;
    }
    request->route = route;
    call_name(call, "tfe", route->operation, NULL);
    call->effect = route->effect;
    if (route->effect == EFFECT_CREATE && !read_body(call))
        return;
    if (route->subject == TFE_WORKSPACE_IN_BODY)
        pieces[0] = workspace_in_body(call);
    find_subject(call, pieces);
    /* Or else updates of different things in a workspace would count as duplicates. */
    if (route->effect == EFFECT_UPDATE)
        call->params = json_pack("{so}", "key", value_from_bytes(request->key));
    request->admitted = is_admitted(call, pieces[1]);
}

/* A workspace comes to exist when it is first asked for by name. */
static bool subject_exists(struct call *call)
{
    enum tfe_subject subject = tfe_request_of(call)->route->subject;
    const struct object *object = &call->objects[0];
    if (subject >= TFE_WORKSPACE)
        return view_get(&call->view, object->collection, object->name) != NULL;
    return subject == TFE_NOTHING || object->name[0] != '\0';
}

void tfe_handle(struct call *call)
{
    const struct tfe_request *request = tfe_request_of(call);
    if (!request->admitted && request->route->access == TFE_BY_TOKEN)
        tfe_refuse(call, "Unauthorized", NULL);
    else if (!request->admitted || !subject_exists(call))
        tfe_refuse(call, "NotFound", NULL);
    else
        request->route->handle(call);
}
