#include "apis/osb/conformance/findings.h"

#include "apis/osb/conformance/conformance.h"
#include "apis/osb/request.h"
#include "base/value.h"
#include "core/records/journal.h"

static const struct {
    const char *id;
    enum finding_level level;
    const char *section; /* of the specification; NULL for that of the call */
    int since;           /* the first version that has the duty */
} kinds[OSB_FINDING_KINDS] = {
    [DUTY_VERSION_HEADER] = {"osb.duty.version_header", FINDING_BREACH, "API Version Header"},
    [DUTY_CREDENTIALS] = {"osb.duty.credentials", FINDING_BREACH,
                          "Platform to Service Broker Authentication"},
    [DUTY_WELL_FORMED] = {"osb.duty.well_formed", FINDING_BREACH},
    [DUTY_CATALOG_IDS] = {"osb.duty.catalog_ids", FINDING_BREACH},
    [DUTY_UNIQUE_ID] = {"osb.duty.unique_id", FINDING_BREACH},
    [DUTY_RESOURCE_IDS] = {"osb.duty.resource_ids", FINDING_BREACH},
    [DUTY_OPERATION] = {"osb.duty.operation", FINDING_BREACH, .since = 12},
    [DUTY_POLL_OLD_PLAN] = {"osb.duty.poll_old_plan", FINDING_BREACH, .since = 14},
    [DUTY_STOP_POLLING] = {"osb.duty.stop_polling", FINDING_BREACH, .since = 14},
    [DUTY_FORGET_GONE] = {"osb.duty.forget_gone", FINDING_BREACH,
                          "Polling Last Operation for Service Instances", .since = 12},
    [DUTY_UNBIND_FIRST] = {"osb.duty.unbind_first", FINDING_BREACH, .since = 14},
    [DUTY_BINDABLE] = {"osb.duty.bindable", FINDING_BREACH, .since = 14},
    [DUTY_PLAN_UPDATEABLE] = {"osb.duty.plan_updateable", FINDING_BREACH, .since = 14},
    [DUTY_ROTATION] = {"osb.duty.rotation", FINDING_BREACH, "Binding Rotation"},
    [DUTY_WAIT] = {"osb.duty.wait", FINDING_BREACH, "Service Broker Errors"},
    [DUTY_NO_MITIGATION] = {"osb.duty.no_mitigation", FINDING_BREACH, "Blocking Operations"},
    [DUTY_MISSING_INPUT] = {"osb.duty.missing_input", FINDING_BREACH, "Service Broker Errors"},
    [DUTY_IDENTITY] = {"osb.duty.identity", FINDING_BREACH, "Headers"},
    [DUTY_PREVIOUS_VALUES] = {"osb.duty.previous_values", FINDING_BREACH},
    [DUTY_REMEMBER] = {"osb.duty.remember", FINDING_BREACH},
    [ADVICE_POLL_AGAIN] = {"osb.advice.poll_again", FINDING_WARNING},
    [ADVICE_RETRY_AFTER] = {"osb.advice.retry_after", FINDING_WARNING},
    [ADVICE_POLLING_DURATION] = {"osb.advice.polling_duration", FINDING_WARNING,
                                 "Polling Interval and Duration"},
    [ADVICE_POLL_IDS] = {"osb.advice.poll_ids", FINDING_WARNING},
    [ADVICE_MITIGATE] = {"osb.advice.mitigate", FINDING_WARNING, "Orphan Mitigation"},
    [ADVICE_ID_REUSE] = {"osb.advice.id_reuse", FINDING_WARNING},
    [ADVICE_RETRIEVABLE] = {"osb.advice.retrievable", FINDING_WARNING},
    [ADVICE_UNUSABLE] = {"osb.advice.unusable", FINDING_WARNING, "Service Broker Errors"},
    [ADVICE_UNREPEATABLE] = {"osb.advice.unrepeatable", FINDING_WARNING, "Service Broker Errors"},
    [ADVICE_REFETCH_CATALOG] = {"osb.advice.refetch_catalog", FINDING_WARNING,
                                "Service Broker Errors"},
    [ORPHAN_NEGLECTED] = {"osb.orphan", FINDING_WARNING, "Orphan Mitigation"},
    [ORPHAN_UNAVOIDABLE] = {"osb.orphan", FINDING_NOTE, "Orphan Mitigation"},
    [NOTE_DUPLICATE] = {"osb.duplicate", FINDING_NOTE},
    [NOTE_OMITTED] = {"osb.omitted", FINDING_NOTE},
};

void osb_list_findings(json_t *ids)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (!value_has_text(ids, kinds[i].id))
            json_array_append_new(ids, json_string(kinds[i].id));
}

static void cite(json_t *finding, enum osb_finding kind, const struct call *call)
{
    const struct osb_route *route = call != NULL ? osb_request_of(call)->route : NULL;
    const char *section = kinds[kind].section;
    if (section == NULL && route != NULL && kinds[kind].level != FINDING_NOTE)
        section = route->section;
    json_object_set_new(finding, "section", json_string(section));
    if (call != NULL)
        json_object_set_new(finding, "calls", json_pack("[I]", (json_int_t)call->number));
}

void osb_findings_add(struct osb_findings *findings, enum osb_finding kind, const struct call *call,
                      const char *object, const char *format, ...)
{
    if (call != NULL && osb_request_of(call)->version < kinds[kind].since)
        return;
    if (findings->by_object[kind] == NULL)
        findings->by_object[kind] = json_object();
    json_t *by_object = findings->by_object[kind], *name = journal_text(object);
    bool known = json_object_get(by_object, json_string_value(name)) != NULL;
    if (!known && json_object_size(by_object) == OSB_MAX_FINDINGS) {
        findings->omitted[kind] = true;
    } else if (!known) {
        va_list arguments;
        va_start(arguments, format);
        char *message = xvasprintf(format, arguments);
        va_end(arguments);
        json_t *finding =
            api_new_finding(kinds[kind].id, kinds[kind].level, json_string_value(name), message);
        cite(finding, kind, call);
        json_object_set_new(by_object, json_string_value(name), finding);
        free(message);
    }
    json_decref(name);
}

struct osb_findings osb_findings_copy(const struct osb_findings *findings)
{
    struct osb_findings copy = *findings;
    for (size_t i = 0; i < COUNT(kinds); i++)
        copy.by_object[i] = json_copy(findings->by_object[i]);
    return copy;
}

void osb_findings_publish(const struct osb_findings *findings, json_t *published)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *object;
        json_t *finding;
        json_object_foreach (findings->by_object[i], object, finding)
            json_array_append_new(published, json_deep_copy(finding));
        if (findings->omitted[i])
            api_add_finding(published, kinds[NOTE_OMITTED].id, kinds[NOTE_OMITTED].level,
                            kinds[i].id, "more objects have this finding than are listed");
    }
}

void osb_findings_free(struct osb_findings *findings)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        json_decref(findings->by_object[i]);
}
