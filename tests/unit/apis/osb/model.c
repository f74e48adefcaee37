/* Random calls, with duplicates and lost answers, against a model of the specification's state
 * machine that shares no code with the broker. */
#include "apis/osb/support/platform.h"
#include "base/text.h"

enum {
    SEEDS = 40,
    STEPS = 150,
    INSTANCES = 2,
    BINDINGS = 2,
};

/* A vendor field, which the broker ignores, says where the connection is cut. */
#define LOSSES                                                                                     \
    "faults:\n"                                                                                    \
    "- {match: osb.*, where: {lose: request}, times: always, cut: before}\n"                       \
    "- {match: osb.*, where: {lose: answer}, times: always, cut: after}\n"

enum verb { PUT, PATCH, DELETE, GET, POLL, VERBS };
enum plan { SYNC, OPTIONAL, ASYNC, PLANS };
enum phase { ABSENT, CREATING, READY, UPDATING, DELETING, DELETED, ABORTED };

static const char *const verbs[] = {"put", "patch", "delete", "get", "poll"};
static const char *const plans[] = {"sync", "optional", "async"};

struct step {
    enum verb verb;
    int instance, binding; /* the binding is -1 for none */
    enum plan plan;
    int size;
    bool incomplete;
    const char *line; /* as it was sent */
};

struct thing {
    enum phase phase;
    enum plan plan, next_plan;
    int size, next_size;
    const char *operation;     /* NULL until a 202 has shown it */
    int turned_away[2][VERBS]; /* calls on itself, and on its bindings */
    bool finishing;
    const char *resent; /* the update that was last sent again; kept if that ended it */
};

struct model {
    struct thing instances[INSTANCES], bindings[INSTANCES][BINDINGS];
    json_t *operations_seen;
};

struct prediction {
    int status;
    const char *body;
};

static bool is_busy(const struct thing *thing)
{
    return thing->phase == CREATING || thing->phase == UPDATING || thing->phase == DELETING;
}

static bool exists(const struct thing *thing)
{
    return is_busy(thing) || thing->phase == READY;
}

static struct thing *thing_of(struct model *model, const struct step *step)
{
    return step->binding < 0 ? &model->instances[step->instance]
                             : &model->bindings[step->instance][step->binding];
}

static struct prediction turn_away(struct thing *busy, const struct step *step, int status,
                                   const char *error)
{
    busy->finishing |= ++busy->turned_away[step->binding >= 0][step->verb] == 3;
    return (struct prediction){status, test_text("{error: %s}", error)};
}

static struct prediction begin(struct thing *thing, const struct step *step, enum phase phase,
                               enum plan pace)
{
    if (pace == ASYNC && !step->incomplete)
        return (struct prediction){422, "{error: AsyncRequired}"};
    bool later = pace != SYNC && step->incomplete;
    *thing = (struct thing){phase,       thing->plan, step->plan,
                            thing->size, step->size,  .finishing = !later};
    if (phase == CREATING) {
        thing->plan = step->plan;
        thing->size = step->size;
    }
    return (struct prediction){later ? 202 : phase == CREATING ? 201 : 200};
}

static struct prediction repeat(struct thing *thing, const struct step *step)
{
    struct prediction refusal = turn_away(thing, step, 422, "AsyncRequired");
    thing->resent = step->line;
    return step->incomplete ? (struct prediction){202} : refusal;
}

static struct prediction predict_put(struct model *model, const struct step *step)
{
    struct thing *thing = thing_of(model, step), *instance = &model->instances[step->instance];
    if (exists(thing) && (thing->plan != step->plan || thing->size != step->size))
        return (struct prediction){409};
    if (thing->phase == CREATING)
        return repeat(thing, step);
    if (thing->phase == DELETING)
        return turn_away(thing, step, 422, "ConcurrencyError");
    if (exists(thing))
        return (struct prediction){200, "{operation: null}"};
    if (thing == instance)
        return begin(thing, step, CREATING, step->plan);
    if (is_busy(instance))
        return turn_away(instance, step, 422, "ConcurrencyError");
    return exists(instance) ? begin(thing, step, CREATING, instance->plan)
                            : (struct prediction){404};
}

static struct prediction predict_change(struct model *model, const struct step *step)
{
    struct thing *thing = thing_of(model, step);
    bool deletes = step->verb == DELETE;
    if (!exists(thing))
        return (struct prediction){deletes ? 410 : 404};
    if (deletes ? thing->phase == DELETING
                : thing->phase == UPDATING && thing->next_plan == step->plan &&
                      thing->next_size == step->size)
        return repeat(thing, step);
    if (is_busy(thing))
        return turn_away(thing, step, 422, "ConcurrencyError");
    if (!deletes && text_is(thing->resent, step->line))
        return (struct prediction){200};
    if (deletes)
        return begin(thing, step, DELETING, model->instances[step->instance].plan);
    return begin(thing, step, UPDATING, step->plan > thing->plan ? step->plan : thing->plan);
}

static struct prediction predict_read(struct thing *thing, const struct step *step)
{
    if (step->verb == POLL) {
        thing->finishing = is_busy(thing);
        return thing->phase == ABSENT    ? (struct prediction){404}
               : thing->phase == ABORTED ? (struct prediction){200, "{state: failed}"}
               : is_busy(thing)          ? (struct prediction){200, "{state: in progress}"}
                                         : (struct prediction){200, "{state: succeeded}"};
    }
    if (thing->phase == CREATING)
        return turn_away(thing, step, 404, "NotFound");
    if (thing->phase == UPDATING)
        return turn_away(thing, step, 422, "ConcurrencyError");
    if (!exists(thing))
        return (struct prediction){404};
    return (struct prediction){
        200, test_text("{parameters: {size: %d}, %s}", thing->size,
                       step->binding < 0 ? test_text("plan_id: %s-plan-id", plans[thing->plan])
                                         : "credentials: {}")};
}

static void finish(struct thing *thing)
{
    if (thing->finishing && thing->phase == DELETING)
        *thing = (struct thing){DELETED};
    else if (thing->finishing)
        *thing = (struct thing){READY, thing->next_plan, .size = thing->next_size,
                                .resent = thing->turned_away[0][PATCH] >= 3 ? thing->resent : NULL};
}

/* Ends the work that is due, and checks what is left against the broker's own state. */
static void settle_and_compare(struct model *model, struct harness *harness, bool compares)
{
    json_t *state = compares ? harness_state(harness) : NULL;
    for (int i = 0; i < INSTANCES; i++) {
        finish(&model->instances[i]);
        json_t *stored =
            json_object_get(json_object_get(state, "osb.instances"), test_text("i%d", i));
        if (compares)
            CHECK_INT(stored != NULL, exists(&model->instances[i]));
        for (int j = 0; j < BINDINGS; j++) {
            struct thing *binding = &model->bindings[i][j];
            finish(binding);
            if (exists(binding) && !exists(&model->instances[i]))
                *binding = (struct thing){binding->phase == CREATING ? ABORTED : DELETED};
            stored =
                json_object_get(json_object_get(state, "osb.bindings"), test_text("i%d/b%d", i, j));
            if (compares)
                CHECK_INT(stored != NULL, exists(binding));
        }
    }
}

static struct step random_step(uint64_t *seed, const struct model *model)
{
    static const enum verb mix[] = {PUT, PUT, PUT, PATCH, PATCH, DELETE, GET, POLL, POLL};
    struct step step;
    step.verb = mix[test_random(seed, COUNT(mix))];
    step.instance = (int)test_random(seed, INSTANCES);
    step.binding =
        step.verb != PATCH && test_random(seed, 2) ? (int)test_random(seed, BINDINGS) : -1;
    step.plan = step.binding < 0 ? test_random(seed, PLANS) : model->instances[step.instance].plan;
    step.size = (int)test_random(seed, 2);
    step.incomplete = test_random(seed, 4) > 0;
    return step;
}

static const char *line_of(const struct step *step, const char *lose)
{
    return test_text("%s i%d%s @%s %s {lose: %s%s}", verbs[step->verb], step->instance,
                     step->binding < 0 ? "" : test_text("/b%d", step->binding), plans[step->plan],
                     step->incomplete ? "incomplete" : "", lose,
                     step->verb <= PATCH ? test_text(", parameters: {size: %d}", step->size) : "");
}

/* An operation keeps its name for as long as it runs, and no other ever has it. */
static void check_operation(struct model *model, struct thing *thing, const char *operation)
{
    if (thing->operation != NULL)
        CHECK_TEXT(operation, thing->operation);
    else if (CHECK(operation != NULL))
        CHECK_INT(value_count(model->operations_seen, operation, 1), 1);
    thing->operation = operation;
}

static bool take_step(struct model *model, struct platform *platform, const struct step *step,
                      const char *lose, json_t *outcomes)
{
    struct answer *answer = platform_do(platform, step->line);
    if (text_is(lose, "request"))
        return CHECK_INT(answer->status, 0);
    struct thing *thing = thing_of(model, step);
    struct prediction predicted = step->verb == PUT      ? predict_put(model, step)
                                  : step->verb <= DELETE ? predict_change(model, step)
                                                         : predict_read(thing, step);
    if (text_is(lose, "answer"))
        return CHECK_INT(answer->status, 0);
    value_count(outcomes,
                test_text("%s %d %d", verbs[step->verb], step->binding >= 0, predicted.status), 1);
    if (answer->status == 202)
        check_operation(model, thing, value_text(answer_json(answer), "operation"));
    return CHECK_INT(answer->status, predicted.status) &&
           (predicted.body == NULL || CHECK_FITS(answer_json(answer), predicted.body));
}

TEST(the_broker_agrees_with_the_model)
{
    static const char *const losses[] = {"request", "answer", "answer", "no",
                                         "no",      "no",     "no",     "no"};
    json_t *outcomes = test_keep(json_object());
    for (uint64_t first_seed = 0; first_seed < SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        struct platform *platform = platform_on(harness_start(LOSSES RICH_BROKER));
        struct model model = {.operations_seen = test_keep(json_object())};
        struct step step = random_step(&seed, &model);
        for (int i = 0; i < STEPS; i++) {
            /* One step in four is a duplicate. A bind names the plan that its instance has now. */
            if (test_random(&seed, 4) > 0 ||
                (step.binding >= 0 && step.plan != model.instances[step.instance].plan))
                step = random_step(&seed, &model);
            const char *lose = losses[test_random(&seed, COUNT(losses))];
            step.line = line_of(&step, lose);
            test_context("seed %d, step %d: %s", (int)first_seed, i, step.line);
            if (!take_step(&model, platform, &step, lose, outcomes))
                return;
            settle_and_compare(&model, platform->harness, i % 10 == 9);
        }
        harness_stop(platform->harness);
    }
    /* The walk must have met every status of every call: five of a provision, six of a bind, four
     * of an update and of each delete, three of an instance's fetch, and two of each other read. */
    CHECK_INT(json_object_size(outcomes), 5 + 6 + 4 * 3 + 3 + 2 * 3);
}
