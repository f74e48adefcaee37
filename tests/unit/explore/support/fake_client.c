#include "explore/support/fake_client.h"

#include "apis/aws/support/client.h"
#include "explore/evidence.h"
#include "explore/summary.h"
#include "report/verdict.h"

enum { MAX_JOBS = 8, MAX_GROUPS = 50, MAX_TRIES = 5 };

/* What a call may be repeated after. */
enum { DONE = 0, LOST = 1, REFUSED = 2, MISSING = 4, ANY = LOST | REFUSED | MISSING };

struct attempt {
    struct fake_client *fake_client;
    struct harness *harness;
    json_t *result;
};

static int call(struct attempt *attempt, const char *action, const char *with, int repeated_after)
{
    int outcome = DONE;
    for (int tries = 0; tries == 0 || ((outcome & repeated_after) && tries < MAX_TRIES); tries++) {
        struct answer *answer = elb_send(attempt->harness, action, with);
        while (answer->status == 0)
            harness_wait(attempt->harness, 100);
        outcome = answer->delivery != DELIVER_WHOLE ? LOST
                  : answer->status == 200           ? DONE
                  : answer->status == 400           ? MISSING
                                                    : REFUSED;
        attempt->result = outcome == DONE ? aws_result(answer) : NULL;
    }
    return outcome;
}

static int unless(const struct attempt *attempt, enum flaw flaw, int outcomes)
{
    return attempt->fake_client->flaws & flaw ? ANY & ~outcomes : ANY;
}

static const char *create(struct attempt *attempt, int index)
{
    struct fake_client *fake_client = attempt->fake_client;
    int suffix = fake_client->makes_up_names ? (int)test_random(&fake_client->random, 1000000) : 0;
    suffix +=
        fake_client->runs_a_tick > 0 ? fake_client->runs / fake_client->runs_a_tick * MAX_TRIES : 0;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const char *with = test_text("{Name: web%d-%d, " TCP_GROUP "}", index, suffix + tries);
        if (call(attempt, "CreateTargetGroup", with,
                 unless(attempt, FLAW_RENAMES_ON_RETRY, LOST)) == DONE)
            return elb_arn(attempt->result);
    }
    return NULL;
}

static bool tag(struct attempt *attempt, const char *arn)
{
    const char *with = test_text("{ResourceArns: '%s', Tags: {Key: team, Value: web}}", arn);
    int repeated_after =
        unless(attempt, FLAW_TAGS_ONCE, MISSING) & unless(attempt, FLAW_SKIPS_REFUSED, REFUSED);
    int outcome = call(attempt, "AddTags", with, repeated_after & ~LOST);
    if (outcome == LOST)
        outcome = call(attempt, "DescribeTags", test_text("{ResourceArns: '%s'}", arn),
                       unless(attempt, FLAW_TRUSTS_CHECK, REFUSED)) == DONE
                      ? DONE
                      : LOST;
    return outcome == DONE || outcome == REFUSED;
}

static int work(struct attempt *attempt)
{
    const char *arns[MAX_GROUPS];
    int count = attempt->fake_client->groups;
    for (int i = 0; i < count; i++)
        if ((arns[i] = create(attempt, i)) == NULL || !tag(attempt, arns[i]) ||
            call(attempt, "DescribeTargetGroupAttributes",
                 test_text("{TargetGroupArn: '%s'}", arns[i]),
                 unless(attempt, FLAW_READS_ONCE, MISSING)) != DONE)
            return 1;
    /* The first group stays, so that its tags are in the end state. */
    for (int i = 1; i < count; i++)
        if (call(attempt, "DescribeTargetGroups", test_text("{TargetGroupArns: '%s'}", arns[i]),
                 unless(attempt, FLAW_FORGETS_MISSING, MISSING)) == DONE)
            call(attempt, "DeleteTargetGroup", test_text("{TargetGroupArn: '%s'}", arns[i]), ANY);
    return 0;
}

json_t *fake_client_run(struct fake_client *fake_client, const char *scenario)
{
    struct attempt attempt = {fake_client,
                              harness_try(scenario, NULL, (struct overrides){.traces = true})};
    if (!check_that(HERE, attempt.harness->problem == NULL, "%s\n%s", attempt.harness->problem,
                    scenario))
        abort();
    int status = work(&attempt);
    status |= fake_client->fails_by_itself && fake_client->runs >= 2 && fake_client->runs % 4 != 0;
    fake_client->runs++;
    struct engine *engine = attempt.harness->simulator.engine;
    engine_conclude(engine);
    json_t *verdict = test_keep(verdict_of(engine));
    json_object_set_new(verdict, "command", json_pack("{si}", "status", status));
    json_t *evidence = test_keep(evidence_of(engine, verdict));
    harness_stop(attempt.harness);
    return evidence;
}

bool fake_client_passed(json_t *evidence)
{
    return json_integer_value(value_at(evidence, "verdict.command.status")) == 0 &&
           json_is_true(value_at(evidence, "verdict.passed"));
}

static void free_exploration(void *exploration)
{
    exploration_free(exploration);
}

json_t *fake_client_explore(struct fake_client *fake_client, struct exploration *exploration,
                            size_t jobs)
{
    static const struct buffer no_scenario = {"{}", 2};
    exploration->base = exploration->base != NULL ? exploration->base : &no_scenario;
    test_defer(free_exploration, exploration);
    struct experiment *under_way[MAX_JOBS];
    for (size_t count = 0;;) {
        while (count < jobs && (under_way[count] = exploration_next(exploration)) != NULL)
            count++;
        if (count == 0)
            return test_keep(summary_of(exploration, NULL));
        size_t ending = test_random(&fake_client->random, count);
        struct experiment *experiment = under_way[ending];
        under_way[ending] = under_way[--count];
        exploration_learn(exploration, experiment,
                          fake_client_run(fake_client, experiment->scenario));
        experiment_free(experiment);
    }
}
