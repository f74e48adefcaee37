#include "report/verdict.h"

#include "base/text.h"
#include "base/value.h"
#include "core/ids.h"
#include "core/notes.h"
#include "report/cause.h"
#include "scenario/expectation.h"

enum { MAX_SIMILAR = 3 };

/* For a rule whose operation was never called: the called operations with the nearest names. */
static json_t *similar_operations(const struct rule *rule, json_t *seen)
{
    const char *wanted = json_string_value(json_array_get(rule->matcher.operations, 0)), *name;
    json_t *names = json_array(), *similar = json_array(), *count;
    json_object_foreach (seen, name, count)
        json_array_append_new(names, journal_text(name));
    while (json_array_size(similar) < MAX_SIMILAR && (name = text_nearest(wanted, names))) {
        const char *reason = globs_admit_name(rule->matcher.operations, name)
                                 ? "came before the rule, or was too malformed for rules to apply"
                                 : "is another operation";
        json_array_append_new(
            similar, json_pack("{ss ss ss}", "call", name, "object", "", "reason", reason));
        size_t index = 0;
        while (json_string_value(json_array_get(names, index)) != name)
            index++;
        json_array_remove(names, index);
    }
    json_decref(names);
    return similar;
}

static json_t *judge_rule(const struct rule *rule, json_t *operations_seen)
{
    uint64_t expired = rule->window.limits_expired + rule->active.limits_expired;
    json_t *result =
        json_pack("{ss ss sb sb sI sI so}", "name", rule->name, "action", rule->action->name,
                  "optional", rule->optional, "passed", rule->fired > 0 || rule->optional, "fired",
                  (json_int_t)rule->fired, "limits_expired", (json_int_t)expired, "calls",
                  json_deep_copy(rule->examples));
    if (rule->fired == 0)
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

json_t *verdict_of(const struct engine *engine)
{
    const struct scenario *scenario = &engine->scenario;
    json_t *faults = json_array(), *findings = json_array(), *hosts = json_array(), *count;
    LIST_EACH (struct rule, rule, &scenario->faults.rules)
        json_array_append_new(faults, judge_rule(rule, engine->operations_seen));
    for (size_t i = 0; i < scenario->services.count; i++) {
        const struct service *service = &scenario->services.all[i];
        if (service->api->audit != NULL)
            service->api->audit(service->state, findings);
    }
    const char *host;
    json_object_foreach (engine->hosts_refused, host, count)
        json_array_append_new(hosts, journal_text(host));

    json_t *leftovers = write_history_leftovers(&scenario->history);
    json_t *expectations = expectations_judge(&scenario->expectations, leftovers, findings);
    json_t *story = story_of_journal(&scenario->journal);
    json_t *notes = json_array();
    world_list_notes(&scenario->world, notes);
    char fingerprint[ID_HEX_SIZE];
    return json_pack(
        "{so* sb sO? so ss? sI ss sI so so so so so so sI sI sI}", "error",
        scenario->world.error != NULL ? value_from_bytes(scenario->world.error) : NULL, "passed",
        scenario->world.error == NULL && all_passed(faults) && all_passed(expectations), "cause",
        json_object_get(json_array_get(story, 0), "text"), "story", story, "description",
        scenario->description, "seed", (json_int_t)scenario->world.seed, "fingerprint",
        id_hex(write_history_fingerprint(&scenario->history), fingerprint), "calls",
        (json_int_t)engine->calls, "faults", faults, "expectations", expectations, "findings",
        findings, "notes", notes, "leftovers", leftovers, "hosts_refused", hosts, "journal_dropped",
        (json_int_t)journal_dropped(&scenario->journal), "parked",
        (json_int_t)engine_parked(engine), "released_at_end", (json_int_t)engine->released_at_end);
}
