/* Runs and their stages, as clients see them. */
#include "apis/tfe/handlers.h"
#include "apis/tfe/reply.h"
#include "apis/tfe/routes.h"
#include "apis/tfe/stages.h"
#include "base/text.h"
#include "base/value.h"

/* A whole log stands between these two. */
#define LOG_START "\x02"
#define LOG_END "\x03"

static void reply_run(struct call *call, int status, json_t *run)
{
    const struct tfe_site *site = call->state;
    const char *key = value_text(run, "key");
    json_t *workspace = record_value(store_get(site->workspaces, value_text(run, "workspace")));
    json_t *resource = tfe_resource("runs", "run-", key,
                                    json_pack("{ss sb sb s{sb}}", "status", tfe_run_status(run),
                                              "plan-only", true, "has-changes", false, "actions",
                                              "is-cancelable", !tfe_run_is_over(run)));
    json_object_set_new(resource, "relationships",
                        json_pack("{s{so} s{so} s{so} s{s[o]}}", "workspace", "data",
                                  tfe_identify("workspaces", "ws-", value_text(workspace, "key")),
                                  "plan", "data", tfe_identify("plans", "plan-", key),
                                  "cost-estimate", "data",
                                  tfe_identify("cost-estimates", "ce-", key), "policy-checks",
                                  "data", tfe_identify("policy-checks", "polchk-", key)));
    tfe_reply(call, status, resource);
}

/* A run need not name one. */
static bool has_usable_configuration(struct call *call)
{
    const struct tfe_site *site = call->state;
    json_t *named = value_at(call->params, "data.relationships.configuration-version.data");
    if (named == NULL || json_is_null(named))
        return true;
    const char *key = text_after(value_text(named, "id"), "cv-");
    json_t *configuration =
        key != NULL ? record_value(view_get(&call->view, site->configurations, key)) : NULL;
    return value_is_true(configuration, "uploaded") &&
           text_is(value_text(configuration, "workspace"), call->objects[0].name);
}

void tfe_create_run(struct call *call)
{
    struct tfe_site *site = call->state;
    if (!has_usable_configuration(call)) {
        tfe_refuse(call, "UnprocessableEntity",
                   "The configuration version has not been uploaded to this workspace.");
        return;
    }
    json_t *run = tfe_add_to_workspace(call, site->runs, json_pack("{si}", "done", 0));
    tfe_queue_run(site, run);
    reply_run(call, 201, run);
}

/* NULL if the call has been refused for want of it. */
static json_t *find_run(struct call *call)
{
    const struct tfe_site *site = call->state;
    json_t *run = record_value(view_get(&call->view, site->runs, tfe_request_of(call)->key));
    if (run == NULL)
        tfe_refuse(call, "NotFound", NULL);
    return run;
}

/* The same after the agents have tried again. The journal gets the reason if one still fails. */
static json_t *poll_run(struct call *call)
{
    tfe_advance_run(call->state, tfe_request_of(call)->key);
    json_t *run = find_run(call);
    call->noted = json_incref(json_object_get(run, "failure"));
    return run;
}

void tfe_get_run(struct call *call)
{
    json_t *run = poll_run(call);
    if (run != NULL)
        reply_run(call, 200, run);
}

void tfe_list_run_events(struct call *call)
{
    if (find_run(call) != NULL)
        tfe_reply(call, 200, json_array());
}

void tfe_cancel_run(struct call *call)
{
    if (find_run(call) == NULL)
        return;
    if (tfe_end_run(call->state, tfe_request_of(call)->key, "canceled", NULL))
        call->response.status = 202;
    else
        tfe_refuse(call, "Conflict", "The run is over.");
}

void tfe_get_plan(struct call *call)
{
    const char *key = tfe_request_of(call)->key;
    json_t *run = poll_run(call);
    if (run != NULL)
        tfe_reply(call, 200,
                  tfe_resource("plans", "plan-", key,
                               json_pack("{ss sb so}", "status", tfe_stage_status(run, TFE_PLAN),
                                         "has-changes", false, "log-read-url",
                                         tfe_secret_url(call, "logs", key))));
}

static void write_plan_log(struct buffer *log, json_t *run)
{
    const char *status = tfe_stage_status(run, TFE_PLAN);
    if (!tfe_stage_is_over(run, TFE_PLAN))
        return;
    buffer_add(log, LOG_START);
    if (text_is(status, "errored"))
        buffer_printf(log, "Error: %s\n", value_text_or(run, "message", "The plan failed."));
    else if (text_is(status, "finished"))
        buffer_add(log, "The plan has finished. It is empty: Raceway runs no Terraform.\n");
    buffer_add(log, LOG_END);
}

static bool read_size(json_t *query, const char *name, size_t *size)
{
    const char *text = value_text(query, name);
    int64_t number;
    if (text == NULL)
        return query != NULL;
    if (!text_to_integer(text, &number) || number < 0)
        return false;
    *size = (size_t)number;
    return true;
}

void tfe_get_plan_log(struct call *call)
{
    json_t *query = http_query(&call->request), *run = NULL;
    size_t offset = 0, limit = SIZE_MAX;
    if (read_size(query, "offset", &offset) && read_size(query, "limit", &limit))
        run = poll_run(call);
    else
        tfe_refuse(call, "BadRequest", "offset and limit must be whole numbers from 0.");
    json_decref(query);
    if (run == NULL)
        return;
    struct buffer *log = &call->response.body;
    http_reply_text(&call->response, 200, "%s", "");
    write_plan_log(log, run);
    buffer_drop_front(log, offset < log->length ? offset : log->length);
    buffer_truncate(log, limit < log->length ? limit : log->length);
}

void tfe_get_cost_estimate(struct call *call)
{
    json_t *run = poll_run(call);
    if (run != NULL)
        tfe_reply(
            call, 200,
            tfe_resource("cost-estimates", "ce-", tfe_request_of(call)->key,
                         json_pack("{ss ss ss si si}", "status",
                                   tfe_stage_status(run, TFE_COST_ESTIMATE), "delta-monthly-cost",
                                   "0.0", "proposed-monthly-cost", "0.0", "matched-resources-count",
                                   0, "resources-count", 0)));
}

void tfe_get_policy_check(struct call *call)
{
    json_t *run = poll_run(call);
    if (run != NULL)
        tfe_reply(
            call, 200,
            tfe_resource("policy-checks", "polchk-", tfe_request_of(call)->key,
                         json_pack("{ss ss}", "status", tfe_stage_status(run, TFE_POLICY_CHECK),
                                   "scope", "organization")));
}

void tfe_get_policy_output(struct call *call)
{
    json_t *run = find_run(call);
    if (run != NULL)
        http_reply_text(&call->response, 200, "%s",
                        text_is(tfe_stage_status(run, TFE_POLICY_CHECK), "passed")
                            ? "The policy check has passed. Raceway has no policies.\n"
                            : "");
}
