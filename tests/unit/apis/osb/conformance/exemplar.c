/* A platform that does all that the specification asks, under random faults. */
#include "apis/osb/support/platform.h"
#include "base/text.h"

enum {
    SEEDS = 150,
    MAX_TRIES = 200,
};

static const char *const mishaps[] = {
    "match: osb.*, cut: before",
    "match: osb.*, cut: after",
    "match: osb.*, cut: mid-body",
    "match: osb.*, reply: {status: 500}",
    "match: osb.*, reply: {error: BadGateway, commit: true}",
    "match: osb.*, reply: {status: 429, headers: {Retry-After: 1}}",
    "match: osb.*, effect: create, reply: {status: 201, body: oops, commit: true}",
    "match: osb.*, effect: write, reply: {error: ConcurrencyError}",
    "match: osb.*, effect: write, hold: {at: after, for: 5s}",
    "match: osb.*, effect: write, settle: {outcome: failed}",
    "match: osb.*, effect: write, settle: {calls: 4}",
    "match: osb.*, effect: write, lag: {calls: 2}",
    "match: osb.*, effect: write, lag: {for: 5s, after: 1}",
    "match: '*last_operation', hold: {for: 5s}",
};

enum result { WORKED, REFUSED, UNKNOWN };

struct exemplar {
    struct platform *platform;
    const char *plan;
    int ids;
};

/* Waits a second for the answer, and another before whatever comes next. */
static struct answer *ask(struct exemplar *exemplar, const char *line)
{
    struct answer *answer = platform_do(exemplar->platform, line);
    if (answer->status == 0 || answer->delivery != DELIVER_WHOLE) {
        harness_leave(exemplar->platform->harness, answer);
        answer->status = 0;
    }
    harness_wait(exemplar->platform->harness, 1000);
    return answer;
}

static enum result await_end(struct exemplar *exemplar, const char *name, bool deletes)
{
    for (int polls = 0; CHECK(polls < MAX_TRIES); polls++) {
        struct answer *answer = ask(exemplar, test_text("poll %s @%s", name, exemplar->plan));
        const char *state = answer->status == 200 ? value_text(answer_json(answer), "state") : NULL;
        if (text_is(state, "succeeded") || (deletes && answer->status == 410))
            return WORKED;
        if (text_is(state, "failed"))
            break;
    }
    return UNKNOWN;
}

static enum result write_once(struct exemplar *exemplar, const char *verb, const char *name,
                              const char *plan)
{
    bool deletes = text_is(verb, "delete");
    struct answer *answer = ask(exemplar, test_text("%s %s @%s incomplete", verb, name, plan));
    if (answer->status >= 400 && answer->status < 500)
        return deletes && answer->status == 410 ? WORKED : REFUSED;
    if (answer->status == 0 || answer->status >= 500 || answer_json(answer) == NULL)
        return UNKNOWN;
    return answer->status == 202 ? await_end(exemplar, name, deletes) : WORKED;
}

static void insist(struct exemplar *exemplar, const char *verb, const char *name, const char *plan)
{
    for (int tries = 0; write_once(exemplar, verb, name, plan) != WORKED; tries++)
        if (!CHECK(tries < MAX_TRIES))
            return;
}

/* Cleans up after each attempt that may have left something, and takes a new id for the next. */
static const char *create(struct exemplar *exemplar, const char *prefix)
{
    for (int tries = 0; CHECK(tries < MAX_TRIES); tries++) {
        const char *name = test_text("%s%d", prefix, exemplar->ids++);
        enum result result = write_once(exemplar, "put", name, exemplar->plan);
        if (result == WORKED)
            return name;
        if (result == UNKNOWN)
            insist(exemplar, "delete", name, exemplar->plan);
    }
    return "none";
}

static void live_a_life(struct exemplar *exemplar, const char *next_plan)
{
    const char *instance = create(exemplar, "db");
    const char *first = create(exemplar, test_text("%s/key", instance));
    ask(exemplar, test_text("get %s @%s", first, exemplar->plan));
    insist(exemplar, "patch", instance, next_plan);
    exemplar->plan = next_plan;
    ask(exemplar, test_text("get %s @%s", instance, exemplar->plan));
    const char *second = create(exemplar, test_text("%s/key", instance));
    insist(exemplar, "delete", first, exemplar->plan);
    insist(exemplar, "delete", second, exemplar->plan);
    insist(exemplar, "delete", instance, exemplar->plan);
}

TEST(a_correct_platform_gets_no_finding_and_leaves_nothing)
{
    static const char *const plans[] = {"sync", "async"};
    for (uint64_t first_seed = 0; first_seed < SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        const char *scenario =
            test_text("seed: %d\nosb: {retry_after: 1s, finished_delete: %s, delete_during_create: "
                      "%s}\nfaults:\n",
                      (int)seed, seed % 2 ? "gone" : "succeeded", seed % 3 ? "refuse" : "abort");
        for (int i = 0; i < 3; i++)
            scenario = test_text("%s- {%s, times: always, probability: 0.2}\n", scenario,
                                 mishaps[test_random(&seed, COUNT(mishaps))]);
        test_context("%s", scenario);
        struct harness *harness = harness_start(scenario);
        struct exemplar exemplar = {platform_on(harness), plans[test_random(&seed, 2)]};
        live_a_life(&exemplar, plans[test_random(&seed, 2)]);
        harness_wait(harness, 60000);

        /* Repeating a write that timed out is a duplicate, and is rightly noted as one. */
        json_t *verdict = harness_verdict(harness), *finding;
        size_t index;
        json_array_foreach (json_object_get(verdict, "findings"), index, finding)
            CHECK_FITS(finding, "{id: osb.duplicate}");
        CHECK_FITS(verdict, "{leftovers: []}");
        harness_stop(harness);
    }
}
