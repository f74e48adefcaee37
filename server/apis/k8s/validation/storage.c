/* Volumes, claims, and the kinds of storage.k8s.io. */
#include "apis/k8s/object.h"
#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"

static void check_claim_update(const struct site *spec)
{
    static const char size[] = "resources.requests.storage";
    json_t *old = site_old_value(spec, "");
    if (old == NULL)
        return;
    json_t *rest = json_copy(spec->value);
    for (const char *const *key = WORDS("volumeName", "storageClassName"); *key != NULL; key++)
        if (json_object_get(old, *key) == NULL)
            json_object_del(rest, *key);
    if (text_is(value_text_at(spec->write->old, "status.phase"), "Bound")) {
        object_set_at(rest, size, value_at(old, size));
        object_set_at(rest, "volumeAttributesClassName",
                      value_at(old, "volumeAttributesClassName"));
    }
    if (!json_equal(rest, old))
        site_forbidden(spec, "",
                       "spec is immutable after creation except resources.requests and "
                       "volumeAttributesClassName for bound claims");
    long double wanted = quantity_value(site_value(spec, size));
    if (wanted < quantity_value(value_at(old, size)) &&
        wanted <= quantity_value(value_at(spec->write->old, "status.capacity.storage")))
        site_forbidden(spec, size, "field can not be less than status.capacity");
    if (site_is_changed(spec, "volumeMode"))
        site_invalid(SITE_AS(spec->parent, "volumeMode", site_value(spec, "volumeMode")), "",
                     "field is immutable");
    json_decref(rest);
}

const struct field_rule claim_rules[] = {{"spec", 0, check_claim_update, claim_spec_rules}, {0}};

static void check_capacity(const struct site *at)
{
    if (at->value == NULL)
        site_required(at, "", NULL);
    if (site_size(at, "") != 1 || !site_has(at, "storage"))
        site_unsupported(at, "", WORDS("storage"));
    SITE_EACH_ENTRY (entry, at, "")
        valid_positive_amount(entry);
}

static void check_attributes_class(const struct site *at)
{
    site_check(at, RULES({"", RULE_REQUIRED, valid_dns_subdomain}));
    if (!site_has(at->parent, "csi"))
        site_required(at->parent, "csi",
                      "has to be specified when using volumeAttributesClassName");
}

static void check_volume_node(const struct site *spec)
{
    if (site_is(spec, "hostPath.path", "/") &&
        site_is(spec, "persistentVolumeReclaimPolicy", "Recycle"))
        site_forbidden(spec, "persistentVolumeReclaimPolicy",
                       "may not be 'recycle' for a hostPath mount of '/'");
    if (site_has(spec, "local") && !site_has(spec, "nodeAffinity"))
        site_required(spec, "nodeAffinity", "Local volume requires node affinity");
    if (site_is_changed(spec, "volumeMode"))
        site_invalid(SITE_AS(spec->parent, "volumeMode", site_value(spec, "volumeMode")), "",
                     "field is immutable");
    if (site_old_value(spec, "nodeAffinity") != NULL && site_is_changed(spec, "nodeAffinity"))
        site_invalid(SITE_AS(spec->parent, "nodeAffinity", site_value(spec, "nodeAffinity")), "",
                     "field is immutable");
}

const struct field_rule persistent_volume_rules[] = {
    {"spec", 0, check_volume_node,
     MEMBERS({"accessModes", RULE_REQUIRED, valid_access_modes},
             {"capacity", RULE_IF_UNSET, check_capacity},
             {"persistentVolumeReclaimPolicy", ONE_OF("Delete", "Recycle", "Retain")},
             {"nodeAffinity", MEMBERS({"required", RULE_REQUIRED, .members = node_selector_rules,
                                       .detail = "must specify required node constraints"})},
             {"", 0, valid_persistent_source}, {"storageClassName", 0, valid_dns_subdomain},
             {"volumeMode", ONE_OF("Block", "Filesystem")},
             {"volumeAttributesClassName", 0, check_attributes_class})},
    {0},
};

static void check_provisioner(const struct site *at)
{
    char *lower = text_lower(site_text(at, ""));
    valid_name(at, NAME_QUALIFIED, lower);
    free(lower);
}

static void check_parameters(const struct site *at)
{
    if (json_object_get(at->value, "") != NULL)
        site_invalid(at, "", "field can not be empty.");
}

static void check_topologies(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (term, at, "") {
        site_check(
            term, RULES({"matchLabelExpressions[]", MEMBERS({"values", RULE_REQUIRED, .unique = ""},
                                                            {"key", 0, valid_qualified_name})},
                        {"matchLabelExpressions", .unique = "key"}));
        if (site_is_repeated(seen, term->value) || !site_has(term, "matchLabelExpressions"))
            site_duplicate(term, "matchLabelExpressions");
    }
    json_decref(seen);
}

const struct field_rule storage_class_rules[] = {
    {"provisioner", RULE_REQUIRED, check_provisioner},
    {"parameters", 0, check_parameters, .max_size = 512},
    {"reclaimPolicy", ONE_OF("", "Delete", "Retain")},
    {"volumeBindingMode", RULE_IMMUTABLE, ONE_OF("Immediate", "WaitForFirstConsumer")},
    {"allowedTopologies", 0, check_topologies},
    {"parameters", RULE_IF_UNSET, valid_unchanged},
    {"provisioner", 0, valid_unchanged},
    {"reclaimPolicy", 0, valid_unchanged},
    {0},
};

const struct field_rule attributes_class_rules[] = {
    {"driverName", RULE_REQUIRED, check_provisioner},
    {"parameters", RULE_REQUIRED, check_parameters, .max_size = 512,
     .detail = "must contain at least one key/value pair"},
    {"driverName", 0, valid_unchanged},
    {"parameters", RULE_IF_UNSET, valid_unchanged},
    {0},
};

static void check_token_requests(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (request, at, "") {
        if (site_is_repeated(seen, site_value(request, "audience")))
            site_duplicate(request, "audience");
        else
            site_check(request, RULES({"expirationSeconds", BETWEEN(600, 1LL << 32)}));
    }
    json_decref(seen);
}

static void check_lifecycle_modes(const struct site *at)
{
    SITE_EACH (mode, at, "")
        site_check(SITE_AS(at, "", mode->value), RULES({"", ONE_OF("Persistent", "Ephemeral")}));
}

const struct field_rule csi_driver_rules[] = {
    {"spec", MEMBERS({"attachRequired", RULE_IMMUTABLE, .shown_as = "attachedRequired"},
                     {"fsGroupPolicy", ONE_OF("File", "None", "ReadWriteOnceWithFSType")},
                     {"tokenRequests", 0, check_token_requests},
                     {"volumeLifecycleModes", RULE_IMMUTABLE, check_lifecycle_modes})},
    {0},
};

static void check_node_drivers(const struct site *at)
{
    json_t *earlier = json_object();
    ITEM_EACH (old, site_old_value(at, ""))
        json_object_set(earlier, value_text_or(old, "name", ""), old);
    SITE_EACH (driver, at, "") {
        json_t *old = json_object_get(earlier, site_text(driver, "name"));
        site_check(SITE_AS(driver, "", site_value(driver, "nodeID")), RULES({"", .max_size = 256}));
        if (old != NULL && !json_equal(old, driver->value))
            site_invalid(SITE_AS(at, "", driver->value), "", "field is immutable");
    }
    json_decref(earlier);
}

static void check_topology_keys(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (key, at, "") {
        const struct site *shown = SITE_AS(at->parent, "", key->value);
        valid_qualified_name(shown);
        if (site_is_repeated(seen, key->value))
            site_duplicate(shown, "");
    }
    json_decref(seen);
}

const struct field_rule csi_node_rules[] = {
    {"spec", MEMBERS({"drivers[]", MEMBERS({"name", 0, valid_csi_driver}, {"nodeID", RULE_REQUIRED},
                                           {"allocatable.count", 0, valid_not_negative},
                                           {"topologyKeys", 0, check_topology_keys})},
                     {"drivers", 0, check_node_drivers, .unique = "name"})},
    {0},
};

const struct field_rule storage_capacity_rules[] = {
    {"nodeTopology", RULE_IMMUTABLE, valid_label_selector},
    {"storageClassName", RULE_IMMUTABLE, valid_dns_subdomain},
    {"capacity", 0, valid_amount},
    {0},
};

static void check_attached_source(const struct site *at)
{
    if (site_size(at, "") != 1)
        site_required(at, "",
                      "must specify exactly one of inlineVolumeSpec and persistentVolumeName");
    else if (site_has(at, "persistentVolumeName"))
        site_check(at, RULES({"persistentVolumeName", RULE_REQUIRED,
                              at->write->old == NULL ? valid_dns_subdomain : NULL}));
    else
        site_check(SITE_AT(at, "inlineVolumeSpec"),
                   RULES({"claimRef", RULE_FORBIDDEN, .detail = "may not be specified inline"},
                         {"capacity", RULE_FORBIDDEN, .detail = "may not be specified inline"},
                         {"csi", RULE_REQUIRED}, {"accessModes", RULE_REQUIRED, valid_access_modes},
                         {"", 0, valid_persistent_source}));
}

const struct field_rule attachment_rules[] = {
    {"spec", RULE_IMMUTABLE,
     MEMBERS({"attacher", 0, valid_csi_driver}, {"source", 0, check_attached_source},
             {"nodeName", 0, valid_dns_subdomain})},
    {0},
};
