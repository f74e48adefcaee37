/* Pods, and the kinds that keep a number of them running. */
#include "apis/k8s/cluster.h"
#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"

static void check_pod(const struct site *spec)
{
    if (spec->write->old != NULL && !site_is_changed(spec, ""))
        return;
    valid_pod_spec(spec);
    if (spec->write->old != NULL)
        valid_pod_update(spec);
    else if (site_has(spec, "ephemeralContainers"))
        site_forbidden(spec, "ephemeralContainers",
                       "cannot be set on create; use the ephemeralcontainers updates instead");
    if (spec->write->old == NULL && site_has(spec, "nodeName") && site_has(spec, "schedulingGates"))
        site_forbidden(spec, "nodeName",
                       "cannot be set until all schedulingGates have been cleared");
}

static void check_app_armor_is_kept(const struct site *at)
{
    json_t *old = site_old_value(at, "");
    for (int pass = 0; at->write->old != NULL && pass < 2; pass++)
        SITE_EACH_ENTRY (entry, SITE_AS(at, "", pass == 0 ? at->value : old), "")
            if (text_after(entry->name, APP_ARMOR_ANNOTATION) != NULL &&
                !json_equal(entry->value,
                            json_object_get(pass == 0 ? old : at->value, entry->name)))
                site_forbidden(entry, "", "may not add, remove or update AppArmor annotations");
}

const struct field_rule pod_kind_rules[] = {
    {"metadata.annotations", RULE_IF_UNSET, check_app_armor_is_kept},
    {"metadata.annotations", 0, valid_pod_annotations},
    {"spec", 0, check_pod},
    {0},
};

const struct field_rule pod_template_kind_rules[] = {{"template", .members = pod_template_rules},
                                                     {0}};

static const struct field_rule lasting_pod_rules[] = {
    {"", .members = pod_template_rules},
    {"spec.restartPolicy", ONE_OF("Always")},
    {"spec.activeDeadlineSeconds", RULE_FORBIDDEN,
     .detail = "activeDeadlineSeconds is not supported for pods that keep running"},
    {0},
};

bool valid_selection(const struct site *spec)
{
    json_t *selector = site_value(spec, "selector");
    size_t known = json_array_size(spec->causes);
    valid_label_selector(SITE_AT(spec, "selector"));
    if (json_array_size(spec->causes) > known)
        return false;
    if (selector == NULL ||
        !label_selector_admits(selector, site_value(spec, "template.metadata.labels")))
        site_invalid(spec, "template.metadata.labels",
                     "`selector` does not match template `labels`");
    return true;
}

static void check_selector_is_set(const struct site *spec)
{
    if (!site_has(spec, "selector") || site_size(spec, "selector") > 0)
        return;
    char *kind = text_lower(spec->write->resource->kind->name);
    site_invalid(spec, "selector", "empty selector is invalid for %s", kind);
    free(kind);
}

/* The template is checked only if the selector can be read. */
static void check_selected_pods(const struct site *spec, json_t *template)
{
    site_check(spec, RULES({"selector", RULE_REQUIRED}, {"", 0, check_selector_is_set}));
    if (valid_selection(spec))
        site_check(SITE_AS(spec, "template", template), lasting_pod_rules);
    else
        site_invalid(spec, "selector", "invalid label selector");
}

static void check_replicas(const struct site *spec)
{
    check_selected_pods(spec, site_value(spec, "template"));
}

static const struct field_rule count_rules[] = {
    {"replicas", 0, valid_not_negative},
    {"minReadySeconds", 0, valid_not_negative},
    {0},
};

const struct field_rule replica_set_rules[] = {
    {"spec", 0, check_replicas, count_rules},
    {"spec.selector", RULE_IMMUTABLE},
    {0},
};

static void check_deployment_strategy(const struct site *at)
{
    const struct site *rolling = SITE_AT(at, "rollingUpdate");
    if (site_is(at, "type", "Recreate")) {
        if (rolling->value != NULL)
            site_forbidden(rolling, "", "may not be specified when strategy `type` is 'Recreate'");
    } else if (!site_is(at, "type", "RollingUpdate")) {
        site_unsupported(SITE_AS(at, "", site_value(at, "type")), "",
                         WORDS("Recreate", "RollingUpdate"));
    } else {
        site_check(rolling, RULES({"maxUnavailable", 0, valid_share},
                                  {"maxSurge", 0, valid_count_or_percent}));
        if (count_or_percent(site_value(rolling, "maxUnavailable")) == 0 &&
            count_or_percent(site_value(rolling, "maxSurge")) == 0)
            site_invalid(rolling, "maxUnavailable", "may not be 0 when `maxSurge` is 0");
    }
}

static void check_progress_deadline(const struct site *at)
{
    valid_not_negative(at);
    if (site_integer(at, "") <= site_integer(at->parent, "minReadySeconds"))
        site_invalid(at, "", "must be greater than minReadySeconds");
}

const struct field_rule deployment_rules[] = {
    {"", .members = replica_set_rules},
    {"spec", MEMBERS({"strategy", 0, check_deployment_strategy},
                     {"revisionHistoryLimit", 0, valid_not_negative},
                     {"progressDeadlineSeconds", 0, check_progress_deadline})},
    {0},
};

static void check_controller_selector(const struct site *spec)
{
    json_t *general = json_pack("{sO*}", "matchLabels", site_value(spec, "selector"));
    if (site_has(spec, "template") &&
        !label_selector_admits(general, site_value(spec, "template.metadata.labels")))
        site_invalid(spec, "template.metadata.labels",
                     "`selector` does not match template `labels`");
    json_decref(general);
}

const struct field_rule replication_controller_rules[] = {
    {"spec", 0, check_controller_selector,
     MEMBERS({"", .members = count_rules}, {"selector", RULE_REQUIRED},
             {"template", RULE_REQUIRED, .members = lasting_pod_rules})},
    {0},
};

/* Each claim becomes a volume of the pods, in place of any with its name. */
static void check_stateful_pods(const struct site *spec)
{
    json_t *template = json_copy(site_value(spec, "template"));
    json_t *volumes = json_array(), *claimed = json_object();
    SITE_EACH (claim, spec, "volumeClaimTemplates") {
        const char *name = site_text(claim, "metadata.name");
        if (value_count(claimed, name, 1) == 1)
            json_array_append_new(volumes, json_pack("{ss s{ss}}", "name", name,
                                                     "persistentVolumeClaim", "claimName", name));
    }
    ITEM_EACH (volume, site_value(spec, "template.spec.volumes"))
        if (json_object_get(claimed, value_text(volume, "name")) == NULL)
            json_array_append(volumes, volume);
    object_set_new_at(template, "spec.volumes", volumes);
    /* The controller sets these two in each Pod. */
    object_set_at(template, "spec.hostname", NULL);
    object_set_at(template, "spec.subdomain", NULL);
    check_selected_pods(spec, template);
    json_decref(template);
    json_decref(claimed);
}

static void check_stateful_strategy(const struct site *at)
{
    if (site_is(at, "type", "RollingUpdate"))
        valid_not_negative(SITE_AT(at, "rollingUpdate.partition"));
    else if (!site_is(at, "type", "OnDelete"))
        site_invalid(at, "", "must be 'RollingUpdate' or 'OnDelete'");
    else if (site_has(at, "rollingUpdate"))
        site_invalid(at, "rollingUpdate", "only allowed for updateStrategy 'RollingUpdate'");
}

static void check_stateful_set(const struct site *spec)
{
    if (!site_is(spec, "podManagementPolicy", "OrderedReady") &&
        !site_is(spec, "podManagementPolicy", "Parallel"))
        site_invalid(spec, "podManagementPolicy", "must be 'OrderedReady' or 'Parallel'");
    if (spec->write->old == NULL && !site_is(spec, "serviceName", ""))
        valid_dns_label(SITE_AT(spec, "serviceName"));
    if (spec->write->old == NULL)
        site_check(spec, RULES({"volumeClaimTemplates[]",
                                MEMBERS({"spec", .members = claim_spec_rules})}));
    check_stateful_pods(spec);
    const char *const *fixed =
        WORDS("serviceName", "selector", "podManagementPolicy", "volumeClaimTemplates");
    while (*fixed != NULL && !site_is_changed(spec, *fixed))
        fixed++;
    if (*fixed != NULL)
        site_forbidden(
            spec, "",
            "updates to statefulset spec for fields other than 'replicas', 'ordinals', "
            "'template', 'updateStrategy', 'revisionHistoryLimit', "
            "'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
}

const struct field_rule stateful_set_rules[] = {
    {"spec", 0, check_stateful_set,
     MEMBERS({"updateStrategy", 0, check_stateful_strategy},
             {"persistentVolumeClaimRetentionPolicy",
              MEMBERS({"whenDeleted", ONE_OF("Retain", "Delete")},
                      {"whenScaled", ONE_OF("Retain", "Delete")})},
             {"", .members = count_rules}, {"ordinals.start", 0, valid_not_negative})},
    {0},
};

static void check_daemon_strategy(const struct site *at)
{
    const struct site *rolling = SITE_AT(at, "rollingUpdate");
    bool waits = count_or_percent(site_value(rolling, "maxUnavailable")) != 0;
    bool surges = count_or_percent(site_value(rolling, "maxSurge")) != 0;
    if (site_is(at, "type", "OnDelete"))
        return;
    if (!site_is(at, "type", "RollingUpdate")) {
        site_unsupported(SITE_AS(at, "", site_value(at, "type")), "",
                         WORDS("RollingUpdate", "OnDelete"));
        return;
    }
    site_check(rolling, RULES({"maxUnavailable", 0, valid_share}, {"maxSurge", 0, valid_share}));
    if (waits && surges)
        site_invalid(rolling, "maxSurge", "may not be set when maxUnavailable is non-zero");
    if (!waits && !surges)
        site_required(rolling, "maxUnavailable", "cannot be 0 when maxSurge is 0");
}

static void check_daemon_selector(const struct site *spec)
{
    valid_selection(spec);
    check_selector_is_set(spec);
}

const struct field_rule daemon_set_rules[] = {
    {"spec",
     MEMBERS({"", 0, check_daemon_selector}, {"template", .members = lasting_pod_rules},
             {"", .members = count_rules}, {"updateStrategy", 0, check_daemon_strategy},
             {"revisionHistoryLimit", 0, valid_not_negative}, {"selector", RULE_IMMUTABLE})},
    {0},
};

static void check_revision_data(const struct site *at)
{
    if (!json_is_object(at->value))
        site_required(at, "", "data must be a valid JSON object");
}

const struct field_rule revision_rules[] = {
    {"data", RULE_REQUIRED | RULE_IMMUTABLE, check_revision_data, .detail = "data is mandatory"},
    {"revision", 0, valid_not_negative},
    {0},
};
