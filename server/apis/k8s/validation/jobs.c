/* Jobs and CronJobs. */
#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"
#include "apis/k8s/validation/schedule.h"

enum { MAX_INDEXED_PARALLELISM = 100000, MAX_CRON_JOB_NAME = 52, MAX_POLICY_RULES = 20 };

/* The spec of the Job that the site is in. */
static const struct site *job_spec_of(const struct site *at)
{
    return site_above(at, "spec");
}

static void check_exit_codes(const struct site *at)
{
    const char *name = site_text(at, "containerName");
    bool is_known = !site_has(at, "containerName");
    if (at->parent->index >= MAX_POLICY_RULES)
        return;
    for (const char *const *list =
             WORDS("template.spec.containers", "template.spec.initContainers");
         *list != NULL; list++)
        ITEM_EACH (container, site_value(job_spec_of(at), *list))
            is_known |= text_is(value_text(container, "name"), name);
    if (!is_known)
        site_invalid(at, "containerName",
                     "must be one of the container or initContainer names in the pod template");
    if (!site_has(at, "values"))
        site_invalid(at, "values", "at least one value is required");
    SITE_EACH (code, at, "values") {
        if (site_is(at, "operator", "In") && site_integer(code, "") == 0)
            site_invalid(code, "", "must not be 0 for the In operator");
        json_t *previous = json_array_get(code->parent->value, code->index - 1);
        if (json_equal(previous, code->value))
            site_duplicate(code, "");
        else if (previous != NULL && json_integer_value(previous) > site_integer(code, ""))
            site_invalid(at, "values", "must be ordered");
    }
}

static void check_failure_rule(const struct site *at)
{
    if (site_is(at, "action", "FailIndex") && !site_has(job_spec_of(at), "backoffLimitPerIndex"))
        site_invalid(at, "action", "requires the backoffLimitPerIndex to be set");
    if (site_count_set(at, WORDS("onExitCodes", "onPodConditions")) != 1)
        site_invalid(at, "",
                     "specifying exactly one of OnExitCodes and OnPodConditions is required");
}

/* How many indexes a text such as "0-2,5" names; -1 unless they rise and stay below `end`. */
static int64_t count_indexes(const char *text, int64_t end)
{
    char *copy = xstrdup(text), *rest = *text != '\0' ? copy : NULL;
    int64_t count = 0, previous = -1, first, last;
    for (char *range; count >= 0 && (range = strsep(&rest, ",")) != NULL;) {
        if (!text_to_integer(strsep(&range, "-"), &first) ||
            (range != NULL && (!text_to_integer(range, &last) || last <= first))) {
            count = -1;
            break;
        }
        last = range != NULL ? last : first;
        count = first > previous && last < end ? count + last - first + 1 : -1;
        previous = last;
    }
    free(copy);
    return count;
}

static void check_success_rule(const struct site *at)
{
    json_int_t completions = site_integer(job_spec_of(at), "completions");
    int64_t indexes = count_indexes(site_text(at, "succeededIndexes"), completions);
    if (site_size(at, "") == 0)
        site_required(at, "",
                      "at least one of succeededCount or succeededIndexes must be specified");
    if (indexes < 0)
        site_invalid(at, "succeededIndexes", "error parsing succeededIndexes");
    valid_not_negative(SITE_AT(at, "succeededCount"));
    if (site_integer(at, "succeededCount") > completions)
        site_invalid(at, "succeededCount",
                     "must be less than or equal to %lld (the number of specified completions)",
                     completions);
    else if (indexes > 0 && site_integer(at, "succeededCount") > indexes)
        site_invalid(at, "succeededCount",
                     "must be less than or equal to the number of indexes in succeededIndexes");
}

static void check_indexes(const struct site *spec)
{
    if (site_has(spec, "maxFailedIndexes") && !site_has(spec, "backoffLimitPerIndex"))
        site_required(spec, "backoffLimitPerIndex", "when maxFailedIndexes is specified");
    if (!site_is(spec, "completionMode", "Indexed")) {
        for (const char *const *key =
                 WORDS("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy");
             *key != NULL; key++)
            if (site_has(spec, *key))
                site_invalid(spec, *key, "requires indexed completion mode");
        return;
    }
    if (!site_has(spec, "completions"))
        site_required(spec, "completions", "when completion mode is Indexed");
    else if (site_has(spec, "maxFailedIndexes") &&
             site_integer(spec, "maxFailedIndexes") > site_integer(spec, "completions"))
        site_invalid(spec, "maxFailedIndexes", "must be less than or equal to completions");
    if (site_integer(spec, "parallelism") > MAX_INDEXED_PARALLELISM)
        site_invalid(spec, "parallelism",
                     "must be less than or equal to 100000 when completion mode is Indexed");
    site_check(spec, RULES({"successPolicy",
                            MEMBERS({"rules", RULE_REQUIRED, .max_size = MAX_POLICY_RULES},
                                    {"rules[]", 0, check_success_rule})}));
}

static void check_restarts(const struct site *spec)
{
    const struct site *policy = SITE_AT(spec, "template.spec.restartPolicy");
    if (site_is(policy, "", "Always"))
        site_required(policy, "", "valid values: \"OnFailure\", \"Never\"");
    else if (site_is(policy, "", "OnFailure") && site_has(spec, "podFailurePolicy"))
        site_invalid(policy, "", "only \"Never\" is supported when podFailurePolicy is specified");
    else
        site_check(policy, RULES({"", ONE_OF("OnFailure", "Never")}));
    site_check(spec, RULES({"podReplacementPolicy",
                            .values = site_has(spec, "podFailurePolicy")
                                          ? WORDS("Failed")
                                          : WORDS("Failed", "TerminatingOrFailed")}));
}

static const struct field_rule spec_rules[] = {
    {"parallelism", 0, valid_not_negative},
    {"completions", 0, valid_not_negative},
    {"activeDeadlineSeconds", 0, valid_not_negative},
    {"backoffLimit", 0, valid_not_negative},
    {"ttlSecondsAfterFinished", 0, valid_not_negative},
    {"backoffLimitPerIndex", 0, valid_not_negative},
    {"maxFailedIndexes", 0, valid_not_negative},
    {"managedBy", 0, valid_prefixed_path, .max_size = 63},
    {"completionMode", ONE_OF("NonIndexed", "Indexed")},
    {"", 0, check_indexes},
    {"podFailurePolicy.rules", .max_size = MAX_POLICY_RULES},
    {"podFailurePolicy.rules[]", 0, check_failure_rule,
     MEMBERS({"action", RULE_REQUIRED, ONE_OF("Count", "FailIndex", "FailJob", "Ignore")},
             {"onExitCodes", 0, check_exit_codes,
              MEMBERS({"operator", RULE_REQUIRED, ONE_OF("In", "NotIn")})},
             {"onPodConditions[]",
              MEMBERS({"type", 0, valid_qualified_name},
                      {"status", RULE_REQUIRED, ONE_OF("False", "True", "Unknown")})})},
    {"template", .members = pod_template_rules},
    {"", 0, check_restarts},
    {0},
};

static void check_generated_selector(const struct site *spec, bool is_readable)
{
    static const char *const labels[][2] = {{"controller-uid", "uid"},
                                            {"job-name", "name"},
                                            {"batch.kubernetes.io/controller-uid", "uid"},
                                            {"batch.kubernetes.io/job-name", "name"}};
    const struct site *given = SITE_AT(spec, "template.metadata.labels");
    json_t *expected = json_object();
    for (size_t i = 0; i < COUNT(labels); i++) {
        json_t *value = object_meta(spec->write->object, labels[i][1]);
        json_object_set(expected, labels[i][0], value);
        if (!json_equal(json_object_get(given->value, labels[i][0]), value))
            site_invalid(SITE_ENTRY(given, labels[i][0], given->value), "", "must be '%s'",
                         json_string_value(value));
    }
    if (is_readable && !label_selector_admits(site_value(spec, "selector"), expected))
        site_invalid(spec, "selector", "`selector` not auto-generated");
    json_decref(expected);
}

/* Where a suspended Job's pods may run can change until it starts. */
static json_t *fixed_part(json_t *template, bool is_suspended)
{
    json_t *fixed = json_copy(template);
    for (const char *const *path = WORDS("metadata.labels", "metadata.annotations",
                                         "spec.tolerations", "spec.schedulingGates");
         is_suspended && *path != NULL; path++)
        object_set_at(fixed, *path, NULL);
    if (is_suspended)
        pod_spec_forget_nodes(value_unshare_member(fixed, "spec"));
    return fixed;
}

static void check_job_update(const struct site *spec)
{
    json_t *old = spec->write->old;
    bool is_suspended =
        value_is_true(site_old_value(spec, ""), "suspend") && !value_at(old, "status.startTime");
    json_t *before = fixed_part(site_old_value(spec, "template"), is_suspended);
    json_t *after = fixed_part(site_value(spec, "template"), is_suspended);
    if (!json_equal(before, after))
        site_invalid(spec, "template", "field is immutable");
    json_decref(before);
    json_decref(after);
    if (!site_is(spec, "completionMode", "Indexed"))
        site_check(spec, RULES({"completions", RULE_IMMUTABLE}));
    else if (site_is_changed(spec, "completions") &&
             site_integer(spec, "completions") != site_integer(spec, "parallelism"))
        site_invalid(spec, "completions", "can only be modified in tandem with spec.parallelism");
}

/* The Pods of an indexed Job have its name and their index as their host names. */
static void check_host_names(const struct site *spec)
{
    json_int_t completions = site_integer(spec, "completions");
    char *last = xasprintf("%s-%lld", site_text(spec->parent, "metadata.name"), completions - 1);
    if (completions > 0 && !name_is_valid(NAME_DNS_LABEL, last))
        site_invalid(spec->parent, "metadata.name",
                     "will not able to create pod with invalid DNS label: %s", last);
    free(last);
}

static void check_job(const struct site *spec)
{
    site_check(spec, RULES({"selector", RULE_REQUIRED}));
    bool is_readable = valid_selection(spec);
    if (site_has(spec, "selector") && !site_is_true(spec, "manualSelector"))
        check_generated_selector(spec, is_readable);
    if (spec->write->old != NULL)
        check_job_update(spec);
    else if (site_is(spec, "completionMode", "Indexed"))
        check_host_names(spec);
}

const struct field_rule job_rules[] = {
    {"spec", 0, check_job, spec_rules},
    {"spec", MEMBERS({"selector", RULE_IMMUTABLE}, {"completionMode", RULE_IMMUTABLE},
                     {"podFailurePolicy", RULE_IMMUTABLE}, {"backoffLimitPerIndex", RULE_IMMUTABLE},
                     {"managedBy", RULE_IMMUTABLE}, {"successPolicy", RULE_IMMUTABLE})},
    {0},
};

static void check_job_template(const struct site *spec)
{
    if (site_has(spec, "selector"))
        site_invalid(spec, "selector", "`selector` will be auto-generated");
    if (site_is_true(spec, "manualSelector"))
        site_unsupported(SITE_AS(spec, "manualSelector", NULL), "", WORDS("nil", "false"));
}

static void check_cron_job_name(const struct site *at)
{
    if (site_size(at, "") > MAX_CRON_JOB_NAME)
        site_invalid(at, "", "must be no more than 52 characters");
}

const struct field_rule cron_job_rules[] = {
    {"spec",
     MEMBERS({"schedule", RULE_REQUIRED, valid_schedule},
             {"startingDeadlineSeconds", 0, valid_not_negative}, {"timeZone", 0, valid_time_zone},
             {"concurrencyPolicy", ONE_OF("Allow", "Forbid", "Replace")},
             {"jobTemplate", MEMBERS({"spec", 0, check_job_template, spec_rules})},
             {"successfulJobsHistoryLimit", 0, valid_not_negative},
             {"failedJobsHistoryLimit", 0, valid_not_negative})},
    {"metadata.name", 0, check_cron_job_name},
    {0},
};
