#include "report/verdict.h"

#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/ids.h"
#include "core/notes.h"
#include "report/cause.h"
#include "scenario/expectation.h"

enum {
    MAX_SIMILAR = 3,
    MAX_CARRIED_OVER = 100,
};

/* For a rule that has seen no call of its operations: the called ones that it may have meant. */
static json_t *similar_operations(const struct rule *rule, json_t *seen)
{
    json_t *similar = json_array(), *count;
    const char *name;
    json_object_foreach (seen, name, count) {
        json_t *names = json_pack("[o]", journal_text(name));
        bool is_close = false, matches = globs_admit_name(rule->matcher.operations, name);
        ITEM_EACH (wanted, rule->matcher.operations)
            is_close |= text_suggest(json_string_value(wanted), names) != NULL;
        if ((matches || is_close) && json_array_size(similar) < MAX_SIMILAR)
            json_array_append_new(
                similar,
                json_pack("{sO ss ss}", "call", json_array_get(names, 0), "object", "", "reason",
                          matches ? "came before the rule was added, or was too malformed for rules"
                                  : "has a similar name, but is another operation"));
        json_decref(names);
    }
    return similar;
}

static void add_limits(json_t *result, const struct rule *rule)
{
    const struct window_plan *plan =
        rule->window.limits_expired > 0 ? &rule->window : &rule->active;
    if (plan->limits_expired == 0)
        return;
    struct buffer awaited = {0};
    window_plan_describe(plan, NULL, &awaited);
    json_object_set_new(
        result, "waited",
        json_pack("{so so*}", "for", journal_text(awaited.data), "already_happened",
                  plan->type == WINDOW_UNTIL_CALL ? json_boolean(plan->expired_in_vain) : NULL));
    buffer_free(&awaited);
}

static json_t *judge_rule(const struct rule *rule, json_t *operations_seen)
{
    uint64_t expired = rule->window.limits_expired + rule->active.limits_expired;
    json_t *result =
        json_pack("{ss ss sb sb sI sI so}", "name", rule->name, "action", rule->action->name,
                  "optional", rule->optional, "passed", rule->fired > 0 || rule->optional, "fired",
                  (json_int_t)rule->fired, "limits_expired", (json_int_t)expired, "calls",
                  json_deep_copy(rule->examples));
    add_limits(result, rule);
    if (rule->fired > 0)
        return result;
    json_object_set_new(result, "match", json_copy(rule->matcher.operations));
    json_object_set_new(result, "closest",
                        json_array_size(rule->closest) > 0
                            ? json_deep_copy(rule->closest)
                            : similar_operations(rule, operations_seen));
    return result;
}

static bool all_passed(json_t *results)
{
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!value_is_true(json_array_get(results, i), "passed"))
            return false;
    return true;
}

static json_t *findings_of(const struct scenario *scenario)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < scenario->services.count; i++) {
        const struct service *service = &scenario->services.all[i];
        if (service->api->audit != NULL)
            service->api->audit(service->state, findings);
    }
    ITEM_EACH (finding, findings) {
        json_t *calls = json_object_get(finding, "calls");
        ITEM_EACH (number, calls)
            json_integer_set(number, (json_int_t)journal_seq_of(
                                         &scenario->journal, (uint64_t)json_integer_value(number)));
    }
    return findings;
}

/* The members that a reset must not erase: "expectations", "notes" and perhaps "error". */
static json_t *lasting_part(const struct scenario *scenario, json_t *leftovers, json_t *findings,
                            enum expectation_scope scope)
{
    const struct world *world = &scenario->world;
    json_t *notes = json_array();
    world_list_notes(world, notes);
    return json_pack("{so* so so}", "error", world->error ? value_from_bytes(world->error) : NULL,
                     "expectations", expectations_judge(scenario, leftovers, findings, scope),
                     "notes", notes);
}

static void add_note(json_t *notes, json_t *note)
{
    ITEM_EACH (known, notes) {
        if (text_is(value_text(known, "message"), value_text(note, "message"))) {
            value_count(known, "count", value_integer(note, "count"));
            return;
        }
    }
    if (json_array_size(notes) < MAX_CARRIED_OVER)
        json_array_append_new(notes, json_deep_copy(note));
}

/* Of `from`, adds the notes and the failed expectations, and the error unless there is one. */
static void merge_lasting_part(json_t *into, json_t *from)
{
    json_t *expectations = value_ensure(into, "expectations", json_array);
    ITEM_EACH (expectation, json_object_get(from, "expectations"))
        if (!value_is_true(expectation, "passed"))
            json_array_append(expectations, expectation);
    ITEM_EACH (note, json_object_get(from, "notes"))
        add_note(value_ensure(into, "notes", json_array), note);
    if (value_text(into, "error") == NULL)
        value_copy_members(into, from, WORDS("error"));
}

void verdict_carry_over(struct engine *earlier, struct engine *next)
{
    const struct scenario *scenario = &earlier->scenario;
    engine_conclude(earlier);
    next->earlier = earlier->earlier != NULL ? json_incref(earlier->earlier) : json_object();
    if (earlier->calls == 0)
        return;
    world_note(
        &earlier->scenario.world, NOTE_RUN,
        "The scenario was reset or replaced. Of the calls before that, this verdict shows only"
        " the expectations that they broke");
    json_t *leftovers = write_history_leftovers(&scenario->history),
           *findings = findings_of(scenario);
    json_t *part = lasting_part(scenario, leftovers, findings, EXPECT_NO_HARM);
    json_t *expectations = json_object_get(part, "expectations");
    if (json_array_size(json_object_get(next->earlier, "expectations")) >= MAX_CARRIED_OVER)
        json_array_clear(expectations);
    /* Their calls are in a journal that is gone. */
    ITEM_EACH (expectation, expectations)
        json_object_update_new(expectation, json_pack("{s[] sb}", "calls", "before_reset", true));
    merge_lasting_part(next->earlier, part);
    json_decref(part);
    json_decref(leftovers);
    json_decref(findings);
}

/* What tells a run that failed, or got stuck, from one that met the same faults and passed. Each
 * part is 0 for one that passed, and a sum has no order. */
static uint64_t hash_failures(const struct engine *engine, json_t *faults, json_t *expectations)
{
    json_t *stuck = json_object();
    ITEM_EACH (fault, faults)
        if (value_integer(fault, "limits_expired") > 0)
            json_object_set(stuck, value_text(fault, "name"), json_true());
    ITEM_EACH (line, engine->held_at_end)
        if (value_at(line, "waiting.already_happened") != NULL)
            json_object_set(stuck, value_text_at(line, "waiting.rule"), json_false());
    uint64_t sum = json_object_size(stuck) > 0 ? hash_json(0, stuck) : 0;
    json_decref(stuck);
    ITEM_EACH (expectation, expectations)
        if (!value_is_true(expectation, "passed"))
            sum += hash_number(1, expectation_index);
    return sum;
}

static json_t *new_fingerprint(uint64_t hash)
{
    char text[ID_HEX_SIZE];
    return json_string(id_hex(hash, text));
}

void verdict_add_command(json_t *verdict, int status, bool timed_out)
{
    json_object_set_new(verdict, "command",
                        json_pack("{si sb}", "status", status, "timed_out", timed_out));
    uint64_t hash = strtoull(value_text(verdict, "fingerprint"), NULL, 16);
    if (timed_out || status != 0)
        json_object_set_new(verdict, "fingerprint",
                            new_fingerprint(hash_number(hash, timed_out ? 0 : (uint64_t)status)));
}

json_t *verdict_of(const struct engine *engine)
{
    const struct scenario *scenario = &engine->scenario;
    json_t *faults = json_array(), *hosts = json_array(), *count;
    LIST_EACH (struct rule, rule, &scenario->faults.rules)
        json_array_append_new(faults, judge_rule(rule, engine->operations_seen));
    const char *host;
    json_object_foreach (engine->hosts_refused, host, count)
        json_array_append_new(hosts, journal_text(host));

    json_t *leftovers = write_history_leftovers(&scenario->history),
           *findings = findings_of(scenario);
    json_t *lasting = lasting_part(scenario, leftovers, findings, EXPECT_EVERYTHING);
    /* While the server runs, a reset gives each test a verdict of its own. */
    bool concluded = engine->held_at_end != NULL;
    if (concluded)
        merge_lasting_part(lasting, engine->earlier);
    json_t *expectations = json_object_get(lasting, "expectations");
    json_t *story = causes_of_journal(&scenario->journal);

    json_t *verdict = json_pack(
        "{sb sO? so ss? sI so sI so}", "passed",
        value_text(lasting, "error") == NULL && all_passed(faults) && all_passed(expectations),
        "cause", json_object_get(json_array_get(story, 0), "text"), "story", story, "description",
        scenario->description, "seed", (json_int_t)scenario->world.seed, "fingerprint",
        new_fingerprint(write_history_fingerprint(&scenario->history) +
                        hash_failures(engine, faults, expectations)),
        "calls", (json_int_t)engine->calls, "faults", faults);
    json_object_update_new(verdict, lasting);
    json_object_update_new(
        verdict, json_pack("{so so so sI sI sI so}", "findings", findings, "leftovers", leftovers,
                           "hosts_refused", hosts, "journal_dropped",
                           (json_int_t)journal_dropped(&scenario->journal), "parked",
                           (json_int_t)engine_parked(engine), "released_at_end",
                           (json_int_t)engine->released_at_end, "held",
                           concluded ? json_deep_copy(engine->held_at_end)
                                     : engine_held_calls(engine, ENGINE_MAX_HELD_REPORTED)));
    return verdict;
}
