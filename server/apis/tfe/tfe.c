#include "apis/tfe/tfe.h"

#include "apis/tfe/reply.h"
#include "apis/tfe/routes.h"
#include "apis/tfe/stages.h"
#include "apis/tfe/traits.h"
#include "base/read.h"
#include "base/text.h"

#define TOKEN "raceway"

static void read_agents(struct tfe_site *site, const struct node *agents, struct problem *problem)
{
    read_keys(agents, tfe_stage_names, problem);
    for (int stage = 0; stage < TFE_STAGES; stage++) {
        const struct node *agent = node_get(agents, tfe_stage_names[stage]);
        const char *bundle = read_text(agent, problem);
        site->bundles[stage] = bundle != NULL
                                   ? trust_find_bundle(&site->world->trust, bundle, agent, problem)
                                   : TRUST_MAIN_BUNDLE;
    }
}

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    struct tfe_site *site = NEW(struct tfe_site);
    site->world = world;
    site->has_settings = settings != NULL;
    site->organizations = store_collection(&world->store, "tfe.organizations");
    site->workspaces = store_collection(&world->store, "tfe.workspaces");
    site->configurations = store_collection(&world->store, "tfe.configurations");
    site->runs = store_collection(&world->store, "tfe.runs");
    site->workspace_names = json_object();
    site->counts = json_object();
    read_keys(settings, WORDS("agents"), problem);
    read_agents(site, node_get(settings, "agents"), problem);
    return site;
}

static void stop(void *state)
{
    struct tfe_site *site = state;
    json_decref(site->workspace_names);
    json_decref(site->counts);
    free(site);
}

static void list_operations(UNUSED void *state, json_t *names)
{
    for (const struct tfe_route *route = tfe_routes; route->operation != NULL; route++)
        json_array_append_new(names, json_sprintf("tfe.%s", route->operation));
}

/* Nothing here can be deleted, so nothing is left over. */
static void list_kinds(UNUSED void *state, UNUSED json_t *kinds)
{
}

static void list_findings(json_t *ids)
{
    json_array_append_new(ids, json_string(TFE_FINDING_STUCK));
}

static char *compose(UNUSED void *state, const char *operation, UNUSED json_t *with,
                     const struct call *beside, struct http_request *request)
{
    if (!text_is(operation, "tfe.runs.cancel") || beside == NULL || beside->api != &tfe_api ||
        tfe_request_of(beside)->route->subject != TFE_RUN)
        return xstrdup("of this API a scenario can only interleave tfe.runs.cancel, with a call on "
                       "a run or its stages");
    char *target = xasprintf("/api/v2/runs/run-%s/actions/cancel", tfe_request_of(beside)->key);
    request->method = "POST";
    http_set_target(request, target);
    http_add_request_header(request, "Authorization", "Bearer " TOKEN);
    free(target);
    return NULL;
}

/* Variables, not a CLI configuration file, so that the user's own and its mirrors stay in force. */
static void describe(void *state, json_t *variables, UNUSED json_t *files)
{
    static const char *const settings[][2] = {
        {"TF_CLOUD_HOSTNAME", TFE_HOST},
        {"TF_TOKEN_tfe_raceway_test", TOKEN},
        {"TFE_HOSTNAME", TFE_HOST},
        {"TFE_ADDRESS", "https://" TFE_HOST},
        {"TFE_TOKEN", TOKEN},
    };
    for (size_t i = 0; i < COUNT(settings); i++)
        json_object_set_new(variables, settings[i][0], json_string(settings[i][1]));
    /* A `cloud` block names its workspace, and Terraform refuses any other beside it. */
    if (((const struct tfe_site *)state)->has_settings)
        json_object_set_new(variables, "TF_WORKSPACE", json_null());
}

static bool serves_host(const char *host)
{
    return text_is(host, TFE_HOST);
}

const struct api tfe_api = {
    .name = "tfe",
    .traits = &tfe_traits,
    .detail_size = sizeof(struct tfe_request),
    .start = start,
    .stop = stop,
    .claims = tfe_claims,
    .decode = tfe_decode,
    .handle = tfe_handle,
    .refuse = tfe_refuse,
    .list_operations = list_operations,
    .list_errors = tfe_list_errors,
    .list_kinds = list_kinds,
    .list_findings = list_findings,
    .compose = compose,
    .describe = describe,
    .sealed_variables = WORDS("TF_TOKEN_*", "TFE_*TOKEN", "TFC_*TOKEN", "TFC_ADDRESS",
                              "ATLAS_TOKEN", "HCP_CLIENT_*", "HCP_*TOKEN", "HCP_CRED_FILE"),
    .serves_host = serves_host,
    .audit = tfe_audit,
};
