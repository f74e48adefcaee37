#include "support/k8s.h"

static const char *problem_with(const char *item)
{
    return harness_try(test_text("expect:\n- count: 0\n  %s", item), NULL, (struct overrides){0})
        ->problem;
}

TEST(a_matcher_that_can_never_match_is_refused_at_its_line)
{
    static const char *const cases[][2] = {
        {"match: k8s.configmaps.create\n  object: foo",
         "4: the object \"foo\" can never match, because k8s.configmaps.create needs the form "
         "NAMESPACE/NAME; write the whole name, or \"*/foo\""},
        {"match: k8s.pods/status.*\n  object:\n  - a/b\n  - c", "6: the object \"c\" can never"},
        {"match: k8s.clusterroles.get\n  object: default/*", "needs the form NAME"},
        {"match: k8s.discovery\n  object: apps/v1", "needs the form /PATH"},
        {"match: osb.bind\n  object: b1", "needs the form INSTANCE/BINDING"},
        {"match: tfe.runs.create\n  object: web", "needs the form ORGANIZATION/WORKSPACE"},
        {"match: elbv2.CreateListener\n  object: web", "needs the form BALANCER/PORT"},
        {"leftover: k8s.secrets\n  object: token", "k8s.secrets needs the form NAMESPACE/NAME"},
        {"state: elbv2.rules\n  object: web/80",
         "elbv2.rules needs the form BALANCER/PORT/PRIORITY"},
        {"match: osb.*\n  after: {match: osb.unbind, object: b1}", "4: the object \"b1\""},
        {"match: elbv2.Describe*\n  effect: write", "4: this can never match, because none of"},
        {"match: k8s.pods.patch\n  effect: create", "none of its operations has this effect"},
        {"match: osb.last_operation\n  duplicate: true", "only a write can be a duplicate"},
        {"match: osb.bind\n  except: osb.*", "except leaves out all of its operations"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(problem_with(cases[i][0]), cases[i][1]);
}

TEST(a_matcher_that_one_call_could_meet_is_accepted)
{
    static const char *const cases[] = {
        "match: k8s.configmaps.get\n  object: ['*foo', default?foo, a/b]",
        "match: k8s.configmaps.list\n  object: default",
        "match: k8s.*rolebindings.create\n  object: [foo, default/foo]",
        "match: k8s.namespaces.delete\n  object: demo",
        "match: k8s.discovery\n  object: ['', /api, '*apps*']",
        "match: k8s.pods.create\n  effect: read",
        "match: elbv2.DescribeListeners\n  object: [web, web/80]",
        "match: osb.bind\n  except: {match: osb.*, object: db/*}",
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_that(HERE, problem_with(cases[i]) == NULL, "%s", cases[i]);
}

TEST(a_rule_can_pick_one_path)
{
    struct harness *harness =
        harness_start("k8s: {resources: [{group: metrics.k8s.io, version: v1beta1, kind: "
                      "PodMetrics, plural: pods}]}\n"
                      "faults:\n"
                      "- {name: r, match: k8s.discovery, object: '*metrics.k8s.io*', times: always,"
                      " reply: {error: ServiceUnavailable}}\n"
                      "- {match: k8s.health, object: /*z, reply: {status: 500}}\n"
                      "- {match: k8s.openapi, reply: {status: 502}}\n"
                      "expect: [{match: k8s.health, object: /livez, count: 2}]");
    CHECK_CONTAINS(answer_text(k8s_send(harness, "GET /apis", NULL)), "metrics.k8s.io");
    K8S_STEPS(harness, {"GET /apis/apps/v1", NULL, 200},
              {"GET /apis/metrics.k8s.io/v1beta1", NULL, 503},
              /* A rule that picks by path counts for each path, and any other for all together. */
              {"GET /livez", NULL, 500}, {"GET /readyz", NULL, 500}, {"GET /livez", NULL, 200},
              {"GET /openapi/v2", NULL, 502}, {"GET /openapi/v3", NULL, 200});
    CHECK_FITS(harness_verdict(harness),
               "{passed: true, cause: 'k8s.discovery on /apis/metrics.k8s.io/v1beta1 was made to "
               "fail with 503 ServiceUnavailable (rule r)'}");
    CHECK_FITS(
        answer_lines(harness_send(harness, "GET", "/_raceway/journal?object=/readyz", NULL, NULL)),
        "[{object: '', path: /readyz}]");
}

TEST(a_name_is_suggested_only_if_it_is_close)
{
    CHECK_TEXT(problem_with("match: osb.resize_everything"),
               "3: unknown operation \"osb.resize_everything\"");
    static const char *const cases[][2] = {{"AddTags", "elb.AddTags"},
                                           {"aws.CreateRule", "elbv2.CreateRule"},
                                           {"k8s.secret.get", "k8s.secrets.get"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(problem_with(test_text("match: %s", cases[i][0])),
                       test_text("did you mean \"%s\"?", cases[i][1]));
}

TEST(any_glob_that_matches_a_real_name_is_accepted)
{
    static const char *const calls[][2] = {
        {"k8s.secrets.get", "default/a"},
        {"k8s.clusterroles.patch", "system:view"},
        {"osb.bind", "db/b1"},
        {"elbv2.CreateRule", "web/80/7"},
        {"k8s.discovery", "/apis/apps/v1"},
    };
    struct harness *harness = harness_start("");
    for (uint64_t seed = 1, round = 0; round < 60; round++) {
        const char *const *call = calls[test_random(&seed, COUNT(calls))];
        struct buffer glob = {0};
        for (const char *rest = call[1]; *rest != '\0';) {
            uint64_t choice = test_random(&seed, 6);
            buffer_append(&glob, choice == 0 ? "*" : choice == 1 ? "?" : rest, 1);
            rest += choice == 0 ? test_random(&seed, strlen(rest) + 1) : 1;
        }
        const char *rule = test_text("{match: %s, object: '%s', cut: after}", call[0], glob.data);
        test_context("%s", rule);
        CHECK_INT(harness_send(harness, "POST", "/_raceway/faults", NULL, rule)->status, 201);
        buffer_free(&glob);
    }
}

TEST(what_only_an_upstream_knows_cannot_be_expected)
{
    static const char *const cases[] = {"leftover: '*'", "leftover: elbv2.*", "state: iam.roles",
                                        "leftover: k8s.*"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *problem = harness_try(test_text("expect: [{%s}]", cases[i]),
                                          harness_apis_with("aws=moto"), (struct overrides){0})
                                  ->problem;
        if (strstr(cases[i], "k8s") != NULL)
            CHECK(problem == NULL);
        else
            CHECK_CONTAINS(problem, "cannot work with --upstream aws");
    }
}
