#include "explore/support/fake_client.h"

#include "apis/aws/support/client.h"

enum { MAX_GROUPS = 50, MAX_TRIES = 5 };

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

int fake_client_run(struct harness *harness, void *context)
{
    struct fake_client *fake_client = context;
    /* A second run on the same server does not count. */
    fake_client->runs -= harness->simulator.engine->calls > 0;
    int status = work(&(struct attempt){fake_client, harness});
    status |= fake_client->fails_by_itself && fake_client->runs >= 2 && fake_client->runs % 4 != 0;
    fake_client->runs++;
    return status;
}
