#include "apis/tls/support/folder.h"
#include "base/text.h"

#define TOKEN "s3cret-token"
#define ORIGIN "http://tfe.test"
#define EXPIRED "certificate verify failed (certificate has expired)"

static struct answer *ask(struct harness *harness, const char *method, const char *path,
                          const char *body)
{
    return harness_send(harness, method, *path == '/' ? path : test_text("/api/v2/%s", path),
                        WORDS("Host: tfe.test", "Authorization: Bearer " TOKEN), body);
}

static const char *field(const struct answer *answer, const char *path)
{
    const char *text = value_text_at(answer_json(answer), path);
    return text != NULL ? text : "none";
}

static const char *path_of(const char *url)
{
    CHECK(text_after(url, ORIGIN "/") != NULL);
    return url + strnlen(url, strlen(ORIGIN));
}

static const char *workspace_id(struct harness *harness, const char *name)
{
    return field(ask(harness, "GET", test_text("organizations/acme/workspaces/%s", name), NULL),
                 "data.id");
}

static struct answer *create_configuration(struct harness *harness, const char *workspace)
{
    return ask(harness, "POST", test_text("workspaces/%s/configuration-versions", workspace),
               "{\"data\": {}}");
}

static const char *upload_path(const struct answer *configuration)
{
    return path_of(field(configuration, "data.attributes.upload-url"));
}

static struct answer *create_run(struct harness *harness, const char *workspace,
                                 const char *configuration)
{
    return ask(harness, "POST", "runs",
               test_text("{\"data\": {\"relationships\": {"
                         "\"workspace\": {\"data\": {\"id\": \"%s\"}},"
                         "\"configuration-version\": {\"data\": {\"id\": \"%s\"}}}}}",
                         workspace, configuration));
}

/* Returns what the ids of the run and its stages share. */
static const char *queue_run(struct harness *harness, const char *name)
{
    const char *workspace = workspace_id(harness, name);
    struct answer *configuration = create_configuration(harness, workspace);
    CHECK_INT(harness_send(harness, "PUT", upload_path(configuration), NULL, "archive")->status,
              200);
    struct answer *run = create_run(harness, workspace, field(configuration, "data.id"));
    CHECK_FITS(answer_json(run), "{data: {attributes: {status: plan_queued}}}");
    return field(run, "data.id") + strlen("run-");
}

/* Of the run, the plan, the cost estimate and the policy check. */
static const char *statuses(struct harness *harness, const char *key)
{
    static const char *const places[] = {"runs/run-", "plans/plan-", "cost-estimates/ce-",
                                         "policy-checks/polchk-"};
    const char *all = "";
    for (size_t i = 0; i < COUNT(places); i++)
        all = test_text("%s %s", all,
                        field(ask(harness, "GET", test_text("%s%s", places[i], key), NULL),
                              "data.attributes.status"));
    return all + 1;
}

static const char *log_path(struct harness *harness, const char *key)
{
    struct answer *plan = ask(harness, "GET", test_text("plans/plan-%s", key), NULL);
    return path_of(field(plan, "data.attributes.log-read-url"));
}

static const char *read_log(struct harness *harness, const char *key, const char *query)
{
    return answer_text(harness_send(harness, "GET",
                                    test_text("%s?%s", log_path(harness, key), query), NULL, NULL));
}

static json_t *last_line(struct harness *harness)
{
    json_t *journal = harness_journal(harness);
    return json_array_get(journal, json_array_size(journal) - 1);
}

TEST(each_stage_waits_for_its_own_bundle)
{
    struct folder *folder =
        folder_start("tls: {bundles: {a: [], b: first-expired, c: second}}\n"
                     "tfe: {agents: {plan: a, cost_estimate: b, policy_check: c}}");
    static const struct {
        const char *bundle, *statuses, *stage, *reason;
    } steps[] = {
        {"a", "plan_queued pending pending pending", "plan", "the bundle is empty"},
        {"b", "cost_estimating finished pending pending", "cost_estimate", EXPIRED},
        {"c", "policy_checking finished finished pending", "policy_check",
         "certificate verify failed (unable to get local issuer certificate)"},
    };
    struct harness *harness = folder->harness;
    const char *key = queue_run(harness, "prod");
    CHECK_TEXT(read_log(harness, key, ""), "");
    for (size_t i = 0; i < COUNT(steps); i++) {
        CHECK_TEXT(statuses(harness, key), steps[i].statuses);
        CHECK_FITS(last_line(harness),
                   test_text("{object: acme/prod, detail: {stage: %s, bundle: %s, reason: %s}}",
                             steps[i].stage, steps[i].bundle, steps[i].reason));
        json_t *finding = json_array_get(json_object_get(harness_verdict(harness), "findings"), 0);
        CHECK_FITS(finding, "{id: tfe.stage.stuck, object: acme/prod}");
        CHECK_CONTAINS(value_text(finding, "message"), steps[i].reason);
        folder_append(folder, steps[i].bundle, ROOT_CURRENT(ISSUER_FIRST));
    }
    CHECK_TEXT(statuses(harness, key), "planned_and_finished finished finished passed");
    CHECK_FITS(last_line(harness), "{detail: null}");
    CHECK_FITS(harness_verdict(harness), "{findings: []}");
}

TEST(agents_verify_the_chain_that_is_served_now)
{
    struct harness *harness = folder_start("tls: {leaf: wrong-name}")->harness;
    const char *key = queue_run(harness, "prod");
    CHECK_TEXT(statuses(harness, key), "plan_queued pending pending pending");
    CHECK_CONTAINS(value_text_at(last_line(harness), "detail.reason"), "hostname mismatch");
    harness_send(harness, "POST", "/_raceway/cert", NULL, "{issuer: second, leaf: valid}");
    CHECK_TEXT(statuses(harness, key), "planned_and_finished finished finished passed");
}

TEST(a_canceled_run_stays_so)
{
    struct folder *folder =
        folder_start("tls: {bundles: {old: first-expired}}\ntfe: {agents: {cost_estimate: old}}\n"
                     "faults: [{match: tfe.cost_estimates.get, interleave: {at: after, call: "
                     "tfe.runs.cancel}}]");
    struct harness *harness = folder->harness;
    const char *key = queue_run(harness, "prod");
    CHECK_TEXT(statuses(harness, key), "cost_estimating finished pending unreachable");
    folder_append(folder, "old", ROOT_CURRENT(ISSUER_FIRST));
    CHECK_TEXT(statuses(harness, key), "canceled finished canceled unreachable");
    CHECK_INT(ask(harness, "POST", test_text("runs/run-%s/actions/cancel", key), NULL)->status,
              409);
}

TEST(settle_keeps_a_run_queued_and_fails_its_plan)
{
    struct harness *harness =
        folder_start("faults: [{match: tfe.runs.create,"
                     " settle: {calls: 4, outcome: failed, message: No luck.}}]")
            ->harness;
    const char *key = queue_run(harness, "prod");
    CHECK_TEXT(statuses(harness, key), "plan_queued pending pending pending");
    CHECK_TEXT(statuses(harness, key), "errored errored canceled unreachable");
    CHECK_TEXT(read_log(harness, key, ""), "\002Error: No luck.\n\003");
}

TEST(a_log_is_read_in_slices)
{
    static const char *const cases[][2] = {
        {"limit=4", "\002The"},
        {"limit=4&offset=5", "plan"},
        {"offset=9223372036854775807", ""},
        {"limit=0", ""},
    };
    struct harness *harness = folder_start("")->harness;
    const char *key = queue_run(harness, "prod");
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_TEXT(read_log(harness, key, cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(read_log(harness, key, "offset=-1"), "bad request");
    CHECK_CONTAINS(read_log(harness, key, "limit=%ff"), "bad request");
}

TEST(bad_requests_are_refused_and_change_nothing)
{
    struct harness *harness = folder_start("")->harness;
    const char *key = queue_run(harness, "prod"), *workspace = workspace_id(harness, "prod");
    struct answer *empty = create_configuration(harness, workspace);
    json_t *before = harness_state(harness);
    const struct {
        const char *method, *path, *body;
        int status;
    } cases[] = {
        {"GET", "organizations/acme/workspaces/a%ffb", NULL, 404},
        {"GET", "organizations/acme/workspaces/", NULL, 404},
        {"GET", test_text("organizations/acme/workspaces/%091d", 0), NULL, 404},
        {"GET", "organizations/\xff/entitlement-set", NULL, 404},
        {"GET", "runs/run-0000000000000000", NULL, 404},
        {"GET", test_text("runs/run-%s0", key), NULL, 404},
        {"POST",
         "runs/run-\xff\xff\xff\xff\xff\xff\xff\xff"
         "00000000/actions/cancel",
         NULL, 404},
        {"GET", test_text("configuration-versions/cv-%s", key), NULL, 404},
        {"DELETE", test_text("runs/run-%s", key), NULL, 404},
        {"GET", test_text("%s0", log_path(harness, key)), NULL, 404},
        {"PUT", test_text("%s0", upload_path(empty)), "archive", 404},
        {"POST", "runs", "{", 400},
        {"POST", "runs", "[]", 422},
        {"POST", "runs", "{\"data\": {\"relationships\": 1}}", 404},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("row %zu", i);
        CHECK_FITS(answer_json(ask(harness, cases[i].method, cases[i].path, cases[i].body)),
                   test_text("{errors: [{status: '%d'}]}", cases[i].status));
    }
    CHECK_INT(create_run(harness, workspace, field(empty, "data.id"))->status, 422);
    CHECK_INT(create_run(harness, workspace, "nonsense")->status, 422);
    CHECK_INT(
        harness_send(harness, "GET", test_text("/api/v2/runs/run-%s", key), NULL, NULL)->status,
        401);
    CHECK(json_equal(before, harness_state(harness)));
}

TEST(no_secret_reaches_the_journal)
{
    struct harness *harness = folder_start("")->harness;
    const char *log = log_path(harness, queue_run(harness, "prod"));
    const char *upload = upload_path(create_configuration(harness, workspace_id(harness, "prod")));
    const char *methods[] = {"GET", "PUT"}, *paths[] = {log, upload, test_text("%s/more", log)};
    for (size_t i = 0; i < COUNT(methods) * COUNT(paths); i++)
        ask(harness, methods[i % COUNT(methods)], paths[i / COUNT(methods)], NULL);
    const char *journal =
        answer_text(harness_send(harness, "GET", "/_raceway/journal", NULL, NULL));
    CHECK_CONTAINS(journal, "tfe.plans.log");
    CHECK(strstr(journal, TOKEN) == NULL);
    CHECK(strstr(journal, strrchr(log, '/') + 1) == NULL);
    CHECK(strstr(journal, strrchr(upload, '/') + 1) == NULL);
}

TEST(a_run_s_id_does_not_depend_on_other_workspaces)
{
    struct harness *alone = folder_start("")->harness, *busy = folder_start("")->harness;
    queue_run(busy, "other");
    const char *first = queue_run(alone, "prod");
    CHECK_TEXT(queue_run(busy, "prod"), first);
    CHECK(!text_is(queue_run(busy, "prod"), first));
}
