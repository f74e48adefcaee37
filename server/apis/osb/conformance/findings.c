#include "apis/osb/conformance/findings.h"

#include "apis/osb/conformance/conformance.h"
#include "base/value.h"
#include "core/records/journal.h"

static const struct {
    const char *id;
    enum finding_level level;
} kinds[OSB_FINDING_KINDS] = {
    [DUTY_VERSION_HEADER] = {"osb.duty.version_header", FINDING_BREACH},
    [DUTY_CREDENTIALS] = {"osb.duty.credentials", FINDING_BREACH},
    [DUTY_WELL_FORMED] = {"osb.duty.well_formed", FINDING_BREACH},
    [DUTY_CATALOG_IDS] = {"osb.duty.catalog_ids", FINDING_BREACH},
    [DUTY_UNIQUE_ID] = {"osb.duty.unique_id", FINDING_BREACH},
    [DUTY_RESOURCE_IDS] = {"osb.duty.resource_ids", FINDING_BREACH},
    [DUTY_OPERATION] = {"osb.duty.operation", FINDING_BREACH},
    [DUTY_POLL_OLD_PLAN] = {"osb.duty.poll_old_plan", FINDING_BREACH},
    [DUTY_STOP_POLLING] = {"osb.duty.stop_polling", FINDING_BREACH},
    [DUTY_FORGET_GONE] = {"osb.duty.forget_gone", FINDING_BREACH},
    [DUTY_UNBIND_FIRST] = {"osb.duty.unbind_first", FINDING_BREACH},
    [DUTY_BINDABLE] = {"osb.duty.bindable", FINDING_BREACH},
    [DUTY_PLAN_UPDATEABLE] = {"osb.duty.plan_updateable", FINDING_BREACH},
    [DUTY_ROTATION] = {"osb.duty.rotation", FINDING_BREACH},
    [DUTY_WAIT] = {"osb.duty.wait", FINDING_BREACH},
    [DUTY_NO_MITIGATION] = {"osb.duty.no_mitigation", FINDING_BREACH},
    [DUTY_MISSING_INPUT] = {"osb.duty.missing_input", FINDING_BREACH},
    [DUTY_IDENTITY] = {"osb.duty.identity", FINDING_BREACH},
    [DUTY_PREVIOUS_VALUES] = {"osb.duty.previous_values", FINDING_BREACH},
    [DUTY_REMEMBER] = {"osb.duty.remember", FINDING_BREACH},
    [ADVICE_RETRY_AFTER] = {"osb.advice.retry_after", FINDING_WARNING},
    [ADVICE_POLLING_DURATION] = {"osb.advice.polling_duration", FINDING_WARNING},
    [ADVICE_POLL_IDS] = {"osb.advice.poll_ids", FINDING_WARNING},
    [ADVICE_MITIGATE] = {"osb.advice.mitigate", FINDING_WARNING},
    [ADVICE_ID_REUSE] = {"osb.advice.id_reuse", FINDING_WARNING},
    [ADVICE_RETRIEVABLE] = {"osb.advice.retrievable", FINDING_WARNING},
    [ADVICE_UNUSABLE] = {"osb.advice.unusable", FINDING_WARNING},
    [ADVICE_UNREPEATABLE] = {"osb.advice.unrepeatable", FINDING_WARNING},
    [ADVICE_REFETCH_CATALOG] = {"osb.advice.refetch_catalog", FINDING_WARNING},
    [ORPHAN_NEGLECTED] = {"osb.orphan", FINDING_WARNING},
    [ORPHAN_UNAVOIDABLE] = {"osb.orphan", FINDING_NOTE},
    [NOTE_DUPLICATE] = {"osb.duplicate", FINDING_NOTE},
    [NOTE_OMITTED] = {"osb.omitted", FINDING_NOTE},
};

void osb_list_findings(json_t *ids)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (!value_has_text(ids, kinds[i].id))
            json_array_append_new(ids, json_string(kinds[i].id));
}

void osb_findings_add(struct osb_findings *findings, enum osb_finding kind, const char *object,
                      const char *format, ...)
{
    if (findings->messages[kind] == NULL)
        findings->messages[kind] = json_object();
    json_t *messages = findings->messages[kind], *name = journal_text(object);
    bool known = json_object_get(messages, json_string_value(name)) != NULL;
    if (!known && json_object_size(messages) == OSB_MAX_FINDINGS) {
        findings->omitted[kind] = true;
    } else if (!known) {
        va_list arguments;
        va_start(arguments, format);
        json_object_set_new(messages, json_string_value(name), json_vsprintf(format, arguments));
        va_end(arguments);
    }
    json_decref(name);
}

struct osb_findings osb_findings_copy(const struct osb_findings *findings)
{
    struct osb_findings copy = *findings;
    for (size_t i = 0; i < COUNT(kinds); i++)
        copy.messages[i] = json_copy(findings->messages[i]);
    return copy;
}

void osb_findings_publish(const struct osb_findings *findings, json_t *published)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *object;
        json_t *message;
        json_object_foreach (findings->messages[i], object, message)
            api_add_finding(published, kinds[i].id, kinds[i].level, object,
                            json_string_value(message));
        if (findings->omitted[i])
            api_add_finding(published, kinds[NOTE_OMITTED].id, kinds[NOTE_OMITTED].level,
                            kinds[i].id, "more objects have this finding than are listed");
    }
}

void osb_findings_free(struct osb_findings *findings)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        json_decref(findings->messages[i]);
}
