#include "apis/aws/upstream/forward.h"
#include "support/upstream.h"

#define URL "aws=http://127.0.0.1:5000"
#define LAG_WRITES "faults: [{match: '*', effect: write, lag: {calls: 1}}]"

static const char *error_of(struct played_upstream *played)
{
    return value_text(harness_verdict(played->harness), "error");
}

TEST(an_upstream_that_fails_voids_the_run_and_the_client_does_not_retry)
{
    static const struct {
        enum outbound_failure failure;
        int status;
        const char *body, *error;
    } rows[] = {
        {OUTBOUND_UNREACHABLE, 0, "connection refused", "did not answer iam.GetRole: connection"},
        {OUTBOUND_TIMED_OUT, 0, "timed out", "did not answer iam.GetRole: timed out"},
        {OUTBOUND_ANSWERED, 500, "Traceback", "status 500 and a body that AWS would not send"},
        {OUTBOUND_ANSWERED, 502, "", "status 502"},
        {OUTBOUND_ANSWERED, 404, "<!doctype html><p>No</p>", "status 404"},
        {OUTBOUND_ANSWERED, 200, "<html>Hello</html>", "status 200"},
        {OUTBOUND_ANSWERED, 200, "<GetRoleResponse><Ro", "status 200"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("row %zu", i);
        struct played_upstream *played = played_start("", URL);
        struct answer *answer = played_iam(played, "GetRole&RoleName=app");
        if (rows[i].failure != OUTBOUND_ANSWERED)
            played_fail(played, rows[i].failure, rows[i].body);
        else
            played_answer(played, rows[i].status, rows[i].body);
        CHECK_INT(answer->status, 424);
        CHECK_CONTAINS(answer_text(answer), rows[i].error);
        CHECK_CONTAINS(error_of(played), rows[i].error);
    }
}

TEST(an_error_of_aws_passes_through_and_is_journalled_by_its_code)
{
    struct played_upstream *played = played_start("", URL);
    struct answer *answer = played_iam(played, "GetRole&RoleName=app");
    played_answer(played, 500, "<E><Error><Code>ServiceFailure</Code></Error></E>");
    CHECK_INT(answer->status, 500);
    CHECK_TEXT(error_of(played), NULL);
    CHECK_FITS(harness_journal(played->harness), "[{call: iam.GetRole, error: ServiceFailure}]");
}

TEST(a_run_that_ends_while_the_upstream_is_slow_has_no_verdict)
{
    for (int slow = 0; slow <= 1; slow++) {
        struct played_upstream *played = played_start("", URL);
        played_iam(played, "GetRole&RoleName=app");
        harness_wait(played->harness, FORWARD_SLOW_MS - 1 + slow);
        engine_conclude(played->harness->simulator.engine);
        CHECK_INT(error_of(played) != NULL, slow);
    }
}

TEST(only_an_upstream_of_our_own_is_reset_and_calls_wait_for_that)
{
    struct played_upstream *played = played_start("seed: 7", "aws=moto");
    played_iam(played, "ListRoles");
    played_iam(played, "ListUsers");
    CHECK_INT(played->asked.count, 1);
    CHECK_TEXT(played_asked(played), "POST /moto-api/reset ");
    played_answer(played, 200, "{}");
    CHECK_TEXT(played_asked(played), "POST /moto-api/seed?a=7 ");
    played_answer(played, 200, "{}");
    CHECK_TEXT(played_asked(played), "POST / Action=ListRoles");

    played = played_start("", URL);
    played_iam(played, "ListRoles");
    CHECK_TEXT(played_asked(played), "POST / Action=ListRoles");
}

TEST(calls_go_side_by_side_but_a_write_that_may_lag_goes_alone)
{
    struct played_upstream *played = played_start(LAG_WRITES, URL);
    played_iam(played, "ListRoles");
    played_iam(played, "ListUsers");
    played_iam(played, "CreateRole&RoleName=app");
    played_iam(played, "ListGroups");
    CHECK_INT(played->asked.count, 2);
    played_answer(played, 200, "<a/>");
    played_answer(played, 200, "<a/>");
    static const char *const order[] = {"ListUsers", "ListRoles", "CreateRole&RoleName=app",
                                        "ListUsers", "ListRoles", "ListGroups"};
    for (size_t i = 0; i < COUNT(order); i++) {
        CHECK_INT(played->asked.count, 1);
        CHECK_TEXT(played_asked(played), test_text("POST / Action=%s", order[i]));
        played_answer(played, 200, "<a/>");
    }
}

TEST(what_needs_the_upstreams_state_is_refused_at_its_line)
{
    static const struct {
        const char *scenario, *problem;
    } rows[] = {
        {"given:\n- call: iam.CreateRole", "2: a scenario cannot make the call iam.CreateRole"},
        {"faults:\n- {match: iam.GetRole, interleave: {call: iam.DeleteRole}}", "2: a scenario"},
        {"faults:\n- {match: 'elbv2.*', settle: failed}", "2: settle cannot work"},
        {"aws:\n  quotas: false", "2: quotas cannot work"},
        {"faults:\n- {match: iam.GetRoel, cut: after}", "did you mean \"iam.GetRole\""},
        {"faults:\n- {match: iam.GetRole, reply: {error: NoSuchEntety}}", "\"NoSuchEntity\""},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK_CONTAINS(played_start(rows[i].scenario, URL)->harness->problem, rows[i].problem);
    CHECK_TEXT(harness_try("faults: [{match: 's3.Put*', cut: after}]", NULL, (struct overrides){0})
                   ->problem,
               "1: s3.Put* is not built in; add --upstream aws=moto");
}

TEST(a_repeated_create_is_a_duplicate_until_the_object_is_deleted)
{
    struct played_upstream *played =
        played_start("faults: [{match: iam.CreateRole, duplicate: true, times: always, reply: "
                     "{error: duplicate}}]",
                     URL);
    played_iam(played, "CreateRole&RoleName=app");
    played_answer(played, 200, "<a/>");
    struct answer *repeat = played_iam(played, "CreateRole&RoleName=app");
    CHECK_INT(repeat->status, 409);
    CHECK_CONTAINS(answer_text(repeat), "<Code>EntityAlreadyExists</Code>");
    played_iam(played, "DeleteRole&RoleName=app");
    played_answer(played, 200, "<a/>");
    CHECK_INT(played_iam(played, "CreateRole&RoleName=app")->status, 0);
}
