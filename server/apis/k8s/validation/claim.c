/* The spec of a PersistentVolumeClaim, or of a template for one. */
#include "apis/k8s/validation/pod_rules.h"

void valid_access_modes(const struct site *at)
{
    const char *const *modes =
        WORDS("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod");
    bool has_others = false;
    SITE_EACH (mode, at, "") {
        if (!text_is_among(site_text(mode, ""), modes))
            site_unsupported(SITE_AS(at, "", mode->value), "", modes);
        else
            has_others |= !site_is(mode, "", "ReadWriteOncePod");
    }
    if (has_others && value_has_text(at->value, "ReadWriteOncePod"))
        site_forbidden(at, "", "may not use ReadWriteOncePod with other access modes");
}

static void check_storage(const struct site *at)
{
    const struct site *storage = SITE_ENTRY(at, "storage", site_value(at, "requests.storage"));
    site_check(storage, RULES({"", RULE_REQUIRED, valid_positive_amount}));
}

static void check_source(const struct site *at)
{
    site_check(at, RULES({"name", RULE_REQUIRED}, {"kind", RULE_REQUIRED}));
    if (!site_is(at, "apiGroup", ""))
        valid_dns_subdomain(SITE_AT(at, "apiGroup"));
    else if (!site_is(at, "kind", "PersistentVolumeClaim"))
        site_invalid(SITE_AS(at, "", site_value(at, "kind")), "",
                     "must be 'PersistentVolumeClaim' when referencing the default apiGroup");
}

static void check_sources_agree(const struct site *spec)
{
    json_t *source = site_value(spec, "dataSource"), *reference = site_value(spec, "dataSourceRef");
    if (source != NULL && reference != NULL && !json_equal(source, reference))
        site_invalid(spec, "", "dataSource must match dataSourceRef");
}

static void check_class_name(const struct site *at)
{
    if (!site_is(at, "", ""))
        valid_dns_subdomain(at);
}

const struct field_rule claim_spec_rules[] = {
    {"accessModes", RULE_REQUIRED, valid_access_modes,
     .detail = "at least 1 access mode is required"},
    {"selector", 0, valid_label_selector},
    {"resources", RULE_IF_UNSET, check_storage},
    {"storageClassName", 0, check_class_name},
    {"volumeMode", ONE_OF("Block", "Filesystem")},
    {"dataSource", 0, check_source},
    {"dataSourceRef", 0, check_source},
    {"", 0, check_sources_agree},
    {"volumeAttributesClassName", 0, check_class_name},
    {0},
};
