#include "explore/support/trainee.h"

#include "apis/aws/support/client.h"
#include "explore/evidence.h"
#include "explore/summary.h"
#include "report/verdict.h"

enum { MOST_JOBS = 8, MOST_GROUPS = 50, MOST_TRIES = 5 };

/* What a call may be repeated after. */
enum { DONE = 0, LOST = 1, REFUSED = 2, MISSING = 4, ANY = LOST | REFUSED | MISSING };

struct attempt {
    struct trainee *trainee;
    struct bench *bench;
    json_t *result;
};

static int call(struct attempt *attempt, const char *action, const char *with, int repeated_after)
{
    int outcome = DONE;
    for (int tries = 0; tries == 0 || ((outcome & repeated_after) && tries < MOST_TRIES); tries++) {
        struct answer *answer = elb_send(attempt->bench, action, with);
        while (answer->status == 0)
            bench_wait(attempt->bench, 100);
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
    return attempt->trainee->flaws & flaw ? ANY & ~outcomes : ANY;
}

static const char *create(struct attempt *attempt, int index)
{
    struct trainee *trainee = attempt->trainee;
    int suffix = trainee->makes_up_names ? (int)test_random(&trainee->random, 1000000) : 0;
    suffix += trainee->runs_a_tick > 0 ? trainee->runs / trainee->runs_a_tick * MOST_TRIES : 0;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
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
    const char *arns[MOST_GROUPS];
    int count = attempt->trainee->groups;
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

json_t *trainee_run(struct trainee *trainee, const char *scenario)
{
    struct attempt attempt = {trainee,
                              bench_try(scenario, NULL, (struct overrides){.traces = true})};
    if (!check_that(HERE, attempt.bench->problem == NULL, "%s\n%s", attempt.bench->problem,
                    scenario))
        abort();
    int status = work(&attempt);
    status |= trainee->fails_by_itself && trainee->runs >= 2 && trainee->runs % 4 != 0;
    trainee->runs++;
    struct engine *engine = attempt.bench->simulator.engine;
    engine_conclude(engine);
    json_t *verdict = test_keep(verdict_of(engine));
    json_object_set_new(verdict, "command", json_pack("{si}", "status", status));
    json_t *evidence = test_keep(evidence_of(engine, verdict));
    bench_stop(attempt.bench);
    return evidence;
}

bool trainee_passed(json_t *evidence)
{
    return json_integer_value(value_at(evidence, "verdict.command.status")) == 0 &&
           json_is_true(value_at(evidence, "verdict.passed"));
}

static void free_exploration(void *exploration)
{
    exploration_free(exploration);
}

json_t *trainee_explore(struct trainee *trainee, struct exploration *exploration, size_t jobs)
{
    static const struct buffer no_scenario = {"{}", 2};
    exploration->base = exploration->base != NULL ? exploration->base : &no_scenario;
    test_defer(free_exploration, exploration);
    struct experiment *under_way[MOST_JOBS];
    for (size_t count = 0;;) {
        while (count < jobs && (under_way[count] = exploration_next(exploration)) != NULL)
            count++;
        if (count == 0)
            return test_keep(summary_of(exploration, NULL));
        size_t ending = test_random(&trainee->random, count);
        struct experiment *experiment = under_way[ending];
        under_way[ending] = under_way[--count];
        exploration_learn(exploration, experiment, trainee_run(trainee, experiment->scenario));
        experiment_free(experiment);
    }
}
