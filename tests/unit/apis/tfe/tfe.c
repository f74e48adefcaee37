#include "apis/tls/support/folder.h"
#include "base/text.h"

#define TOKEN "s3cret-token"
#define ORIGIN "http://tfe.test"
#define EXPIRED "certificate verify failed (certificate has expired)"

static struct answer *ask(struct bench *bench, const char *method, const char *path,
                          const char *body)
{
    return bench_send(bench, method, *path == '/' ? path : test_text("/api/v2/%s", path),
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

static const char *workspace_id(struct bench *bench, const char *name)
{
    return field(ask(bench, "GET", test_text("organizations/acme/workspaces/%s", name), NULL),
                 "data.id");
}

static struct answer *create_configuration(struct bench *bench, const char *workspace)
{
    return ask(bench, "POST", test_text("workspaces/%s/configuration-versions", workspace),
               "{\"data\": {}}");
}

static const char *upload_path(const struct answer *configuration)
{
    return path_of(field(configuration, "data.attributes.upload-url"));
}

static struct answer *create_run(struct bench *bench, const char *workspace,
                                 const char *configuration)
{
    return ask(bench, "POST", "runs",
               test_text("{\"data\": {\"relationships\": {"
                         "\"workspace\": {\"data\": {\"id\": \"%s\"}},"
                         "\"configuration-version\": {\"data\": {\"id\": \"%s\"}}}}}",
                         workspace, configuration));
}

/* Returns what the ids of the run and its stages share. */
static const char *queue_run(struct bench *bench, const char *name)
{
    const char *workspace = workspace_id(bench, name);
    struct answer *configuration = create_configuration(bench, workspace);
    CHECK_INT(bench_send(bench, "PUT", upload_path(configuration), NULL, "archive")->status, 200);
    struct answer *run = create_run(bench, workspace, field(configuration, "data.id"));
    CHECK_FITS(answer_json(run), "{data: {attributes: {status: plan_queued}}}");
    return field(run, "data.id") + strlen("run-");
}

/* Of the run, the plan, the cost estimate and the policy check. */
static const char *statuses(struct bench *bench, const char *key)
{
    static const char *const places[] = {"runs/run-", "plans/plan-", "cost-estimates/ce-",
                                         "policy-checks/polchk-"};
    const char *all = "";
    for (size_t i = 0; i < COUNT(places); i++)
        all = test_text("%s %s", all,
                        field(ask(bench, "GET", test_text("%s%s", places[i], key), NULL),
                              "data.attributes.status"));
    return all + 1;
}

static const char *log_path(struct bench *bench, const char *key)
{
    struct answer *plan = ask(bench, "GET", test_text("plans/plan-%s", key), NULL);
    return path_of(field(plan, "data.attributes.log-read-url"));
}

static const char *read_log(struct bench *bench, const char *key, const char *query)
{
    return answer_text(
        bench_send(bench, "GET", test_text("%s?%s", log_path(bench, key), query), NULL, NULL));
}

static json_t *last_line(struct bench *bench)
{
    json_t *journal = bench_journal(bench);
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
    struct bench *bench = folder->bench;
    const char *key = queue_run(bench, "prod");
    CHECK_TEXT(read_log(bench, key, ""), "");
    for (size_t i = 0; i < COUNT(steps); i++) {
        CHECK_TEXT(statuses(bench, key), steps[i].statuses);
        CHECK_FITS(last_line(bench),
                   test_text("{object: acme/prod, detail: {stage: %s, bundle: %s, reason: %s}}",
                             steps[i].stage, steps[i].bundle, steps[i].reason));
        json_t *finding = json_array_get(json_object_get(bench_verdict(bench), "findings"), 0);
        CHECK_FITS(finding, "{id: tfe.stage.stuck, object: acme/prod}");
        CHECK_CONTAINS(value_text(finding, "message"), steps[i].reason);
        folder_append(folder, steps[i].bundle, ROOT_CURRENT(ISSUER_FIRST));
    }
    CHECK_TEXT(statuses(bench, key), "planned_and_finished finished finished passed");
    CHECK_FITS(last_line(bench), "{detail: null}");
    CHECK_FITS(bench_verdict(bench), "{findings: []}");
}

TEST(agents_verify_the_chain_that_is_served_now)
{
    struct bench *bench = folder_start("tls: {leaf: wrong-name}")->bench;
    const char *key = queue_run(bench, "prod");
    CHECK_TEXT(statuses(bench, key), "plan_queued pending pending pending");
    CHECK_CONTAINS(value_text_at(last_line(bench), "detail.reason"), "hostname mismatch");
    bench_send(bench, "POST", "/_raceway/cert", NULL, "{issuer: second, leaf: valid}");
    CHECK_TEXT(statuses(bench, key), "planned_and_finished finished finished passed");
}

TEST(a_canceled_run_stays_so)
{
    struct folder *folder =
        folder_start("tls: {bundles: {old: first-expired}}\ntfe: {agents: {cost_estimate: old}}\n"
                     "faults: [{match: tfe.cost_estimates.get, interleave: {at: after, call: "
                     "tfe.runs.cancel}}]");
    struct bench *bench = folder->bench;
    const char *key = queue_run(bench, "prod");
    CHECK_TEXT(statuses(bench, key), "cost_estimating finished pending unreachable");
    folder_append(folder, "old", ROOT_CURRENT(ISSUER_FIRST));
    CHECK_TEXT(statuses(bench, key), "canceled finished canceled unreachable");
    CHECK_INT(ask(bench, "POST", test_text("runs/run-%s/actions/cancel", key), NULL)->status, 409);
}

TEST(settle_keeps_a_run_queued_and_fails_its_plan)
{
    struct bench *bench = folder_start("faults: [{match: tfe.runs.create,"
                                       " settle: {calls: 4, outcome: failed, message: No luck.}}]")
                              ->bench;
    const char *key = queue_run(bench, "prod");
    CHECK_TEXT(statuses(bench, key), "plan_queued pending pending pending");
    CHECK_TEXT(statuses(bench, key), "errored errored canceled unreachable");
    CHECK_TEXT(read_log(bench, key, ""), "\002Error: No luck.\n\003");
}

TEST(a_log_is_read_in_slices)
{
    static const char *const cases[][2] = {
        {"limit=4", "\002The"},
        {"limit=4&offset=5", "plan"},
        {"offset=9223372036854775807", ""},
        {"limit=0", ""},
    };
    struct bench *bench = folder_start("")->bench;
    const char *key = queue_run(bench, "prod");
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_TEXT(read_log(bench, key, cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(read_log(bench, key, "offset=-1"), "bad request");
    CHECK_CONTAINS(read_log(bench, key, "limit=%ff"), "bad request");
}

TEST(bad_requests_are_refused_and_change_nothing)
{
    struct bench *bench = folder_start("")->bench;
    const char *key = queue_run(bench, "prod"), *workspace = workspace_id(bench, "prod");
    struct answer *empty = create_configuration(bench, workspace);
    json_t *before = bench_state(bench);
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
        {"GET", test_text("%s0", log_path(bench, key)), NULL, 404},
        {"PUT", test_text("%s0", upload_path(empty)), "archive", 404},
        {"POST", "runs", "{", 400},
        {"POST", "runs", "[]", 422},
        {"POST", "runs", "{\"data\": {\"relationships\": 1}}", 404},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("row %zu", i);
        CHECK_FITS(answer_json(ask(bench, cases[i].method, cases[i].path, cases[i].body)),
                   test_text("{errors: [{status: '%d'}]}", cases[i].status));
    }
    CHECK_INT(create_run(bench, workspace, field(empty, "data.id"))->status, 422);
    CHECK_INT(create_run(bench, workspace, "nonsense")->status, 422);
    CHECK_INT(bench_send(bench, "GET", test_text("/api/v2/runs/run-%s", key), NULL, NULL)->status,
              401);
    CHECK(json_equal(before, bench_state(bench)));
}

TEST(no_secret_reaches_the_journal)
{
    struct bench *bench = folder_start("")->bench;
    const char *log = log_path(bench, queue_run(bench, "prod"));
    const char *upload = upload_path(create_configuration(bench, workspace_id(bench, "prod")));
    const char *methods[] = {"GET", "PUT"}, *paths[] = {log, upload, test_text("%s/more", log)};
    for (size_t i = 0; i < COUNT(methods) * COUNT(paths); i++)
        ask(bench, methods[i % COUNT(methods)], paths[i / COUNT(methods)], NULL);
    const char *journal = answer_text(bench_send(bench, "GET", "/_raceway/journal", NULL, NULL));
    CHECK_CONTAINS(journal, "tfe.plans.log");
    CHECK(strstr(journal, TOKEN) == NULL);
    CHECK(strstr(journal, strrchr(log, '/') + 1) == NULL);
    CHECK(strstr(journal, strrchr(upload, '/') + 1) == NULL);
}

TEST(a_run_s_id_does_not_depend_on_other_workspaces)
{
    struct bench *alone = folder_start("")->bench, *busy = folder_start("")->bench;
    queue_run(busy, "other");
    const char *first = queue_run(alone, "prod");
    CHECK_TEXT(queue_run(busy, "prod"), first);
    CHECK(!text_is(queue_run(busy, "prod"), first));
}
