#include "apis/osb/judge/findings.h"

#include "apis/osb/versions.h"
#include "base/value.h"
#include "core/records/journal.h"

enum { MAX_FINDINGS = 1000 };

/* A duty is a MUST in the versions from `must_from` to `must_until`, and a SHOULD in the other
 * versions from `should_from` on. */
static const struct {
    const char *id, *description;
    int should_from, must_from, must_until;
} duties[] = {
    [BROKER_REPEAT_FINISHED] = {"osb.broker.repeat_finished",
                                "A repeated create gets 200 once the first has finished.", 12, 12,
                                13},
    [BROKER_REPEAT_RUNNING] = {"osb.broker.repeat_running",
                               "A repeated write gets the same 202 while the first is in progress.",
                               12, 12, OSB_NEWEST},
    [BROKER_INSTANCE_CONFLICT] = {"osb.broker.instance_conflict",
                                  "A provision with a used id and other attributes gets 409.", 11,
                                  12, OSB_NEWEST},
    [BROKER_BINDING_CONFLICT] = {"osb.broker.binding_conflict",
                                 "A bind with a used id and other parameters gets 409.", 11, 12,
                                 OSB_NEWEST},
    [BROKER_GONE] = {"osb.broker.gone", "A delete of what does not exist gets 410.", 11, 12,
                     OSB_NEWEST},
    [BROKER_BUSY] = {"osb.broker.busy", "A write that must wait gets 422 with its reason.", 12, 12,
                     OSB_NEWEST},
    [BROKER_HALT_CREATION] = {"osb.broker.halt_creation",
                              "A delete that is accepted during a creation stops it.", 15, 15,
                              OSB_NEWEST},
    [BROKER_CREDENTIALS] = {"osb.broker.credentials",
                            "A repeated bind makes no second set of credentials.", 11, 14,
                            OSB_NEWEST},
    [BROKER_DELETE] = {"osb.broker.delete", "What has been deleted cannot be fetched.", 14, 14,
                       OSB_NEWEST},
    [BROKER_ANSWER] = {"osb.broker.answer", "Every successful answer is well-formed.", 11, 11,
                       OSB_NEWEST},
};

void broker_findings_add(struct broker_findings *findings, const struct broker_finding *finding,
                         const char *format, ...)
{
    const char *id = duties[finding->duty].id;
    if (findings->by_key == NULL)
        findings->by_key = json_object();
    json_t *object = journal_text(finding->object);
    char *key = xasprintf("%s %s", id, json_string_value(object));
    if (finding->version >= duties[finding->duty].should_from &&
        json_object_get(findings->by_key, key) == NULL &&
        json_object_size(findings->by_key) < MAX_FINDINGS) {
        bool is_must = !finding->is_unproven &&
                       finding->version >= duties[finding->duty].must_from &&
                       finding->version <= duties[finding->duty].must_until;
        va_list arguments;
        va_start(arguments, format);
        char *message = xvasprintf(format, arguments);
        va_end(arguments);
        json_t *added = api_new_finding(id, is_must ? FINDING_BREACH : FINDING_WARNING,
                                        json_string_value(object), message);
        json_object_set_new(added, "section", json_string(finding->section));
        json_t *calls = value_ensure(added, "calls", json_array);
        if (finding->first_call != 0)
            json_array_append_new(calls, json_integer((json_int_t)finding->first_call));
        json_array_append_new(calls, json_integer((json_int_t)finding->second_call));
        json_object_update(added, findings->context);
        json_object_set_new(findings->by_key, key, added);
        free(message);
    }
    json_decref(object);
    free(key);
}

void broker_findings_publish(const struct broker_findings *findings, json_t *published)
{
    const char *key;
    json_t *finding;
    json_object_foreach (findings->by_key, key, finding)
        json_array_append_new(published, json_deep_copy(finding));
}

void broker_findings_free(struct broker_findings *findings)
{
    json_decref(findings->by_key);
    json_decref(findings->context);
}

void broker_list_findings(json_t *ids)
{
    for (size_t i = 0; i < COUNT(duties); i++)
        json_array_append_new(ids, json_string(duties[i].id));
}

void broker_list_expectations(json_t *expectations)
{
    for (size_t i = 0; i < COUNT(duties); i++)
        json_array_append_new(expectations,
                              json_pack("{ss ss ss}", "description", duties[i].description,
                                        "finding", duties[i].id, "level", "breach"));
}
