/* The sources of a pod's volumes and of PersistentVolumes. */
#include "apis/k8s/validation/pod_rules.h"

#define NEEDS(path)                                                                                \
    {                                                                                              \
        path, RULE_REQUIRED                                                                        \
    }

static void check_mode(const struct site *at)
{
    if (site_integer(at, "") < 0 || site_integer(at, "") > 0777)
        site_invalid(at, "", "must be a number between 0 and 0777 (octal), both inclusive");
}

static void check_item_path(const struct site *at)
{
    const char *path = site_text(at, "");
    valid_relative_path(at);
    if (text_after(path, "..") != NULL && text_after(path, "../") == NULL)
        site_invalid(at, "", "must not start with '..'");
}

static const struct field_rule key_file_rules[] = {
    {"items[]",
     MEMBERS(NEEDS("key"), {"path", RULE_REQUIRED, check_item_path}, {"mode", 0, check_mode})},
    {"defaultMode", 0, check_mode},
    {0},
};

/* The real server names these fields without the index of their file. */
static void check_downward_file(const struct site *file)
{
    const struct site *at = SITE_AS(file->parent->parent, "", file->value);
    site_check(at, RULES({"path", RULE_REQUIRED, check_item_path}, {"mode", 0, check_mode}));
    if (site_has(at, "fieldRef")) {
        valid_field_reference(SITE_AT(at, "fieldRef"),
                              WORDS("metadata.annotations", "metadata.labels", "metadata.name",
                                    "metadata.namespace", "metadata.uid"));
        if (site_has(at, "resourceFieldRef"))
            site_invalid(at, "",
                         "fieldRef and resourceFieldRef can not be specified simultaneously");
    } else if (!site_has(at, "resourceFieldRef")) {
        site_required(at, "", "one of fieldRef and resourceFieldRef is required");
    } else if (!site_has(at, "resourceFieldRef.containerName")) {
        site_required(at, "resourceFieldRef.containerName", NULL);
    } else {
        valid_resource_reference(SITE_AT(at, "resourceFieldRef"));
    }
}

static const struct field_rule downward_rules[] = {
    {"defaultMode", 0, check_mode},
    {"items[]", 0, check_downward_file},
    {0},
};

static void check_token(const struct site *at)
{
    json_int_t seconds = site_integer(at, "expirationSeconds");
    if (seconds < 600)
        site_invalid(at, "expirationSeconds", "may not specify a duration less than 10 minutes");
    if (seconds > 1LL << 32)
        site_invalid(at, "expirationSeconds",
                     "may not specify a duration larger than 2^32 seconds");
    site_check(SITE_AS(site_above(at, "projected"), "", at->value),
               RULES({"path", RULE_REQUIRED, check_item_path}));
}

static const struct field_rule projection_rules[] = {
    {"secret", MEMBERS(NEEDS("name"), {"", .members = key_file_rules})},
    {"configMap", MEMBERS(NEEDS("name"), {"", .members = key_file_rules})},
    {"downwardAPI", .members = downward_rules},
    {"serviceAccountToken", 0, check_token},
    {0},
};

static void check_projections(const struct site *at)
{
    json_t *paths = json_object();
    SITE_EACH (source, at, "sources") {
        site_check(source, projection_rules);
        if (site_size(source, "") > 1)
            site_forbidden(source, "", "may not specify more than 1 volume type per source");
        SITE_EACH_ENTRY (projection, source, "")
            SITE_EACH (file, projection, "items")
                if (!site_is(file, "path", "") && site_is_repeated(paths, site_value(file, "path")))
                    site_invalid(SITE_AS(at, "", site_value(file, "path")), "",
                                 "conflicting duplicate paths");
    }
    json_decref(paths);
}

static void check_absolute(const struct site *at)
{
    if (*site_text(at, "") != '/')
        site_invalid(at, "", "must be an absolute path");
}

static void check_target_name(const struct site *at)
{
    const char *name = site_text(at, "");
    bool is_qualified = text_after(name, "iqn.") != NULL && strchr(name, ':') != NULL;
    if (!is_qualified && text_after(name, "eui.") == NULL && text_after(name, "naa.") == NULL)
        site_invalid(at, "", "must be valid format starting with iqn, eui, or naa");
}

static void check_chap(const struct site *at)
{
    if (site_count_set(at, WORDS("chapAuthDiscovery", "chapAuthSession")) > 0)
        site_check(at, RULES(NEEDS("secretRef")));
}

static void check_fibre_channel(const struct site *at)
{
    size_t ways = site_count_set(at, WORDS("targetWWNs", "wwids"));
    if (ways == 0)
        site_required(at, "targetWWNs", "must specify either targetWWNs or wwids, but not both");
    if (ways == 2)
        site_invalid(at, "targetWWNs", "targetWWNs and wwids can not be specified simultaneously");
    if (site_has(at, "targetWWNs") && !site_has(at, "lun"))
        site_required(at, "lun", "lun is required if targetWWNs is specified");
    else if (site_has(at, "targetWWNs"))
        site_check(at, RULES({"lun", BETWEEN(0, 255)}));
}

static void check_flocker(const struct site *at)
{
    size_t names = site_count_set(at, WORDS("datasetName", "datasetUUID"));
    if (names == 0)
        site_required(at, "", "one of datasetName and datasetUUID is required");
    if (names == 2)
        site_invalid(at, "", "datasetName and datasetUUID can not be specified simultaneously");
    if (strchr(site_text(at, "datasetName"), '/') != NULL)
        site_invalid(at, "datasetName", "must not contain '/'");
}

static void check_azure_disk(const struct site *at)
{
    const char *start = site_is(at, "kind", "Managed") ? "/subscriptions/" : "https://";
    if (text_after(site_text(at, "diskURI"), start) == NULL)
        site_invalid(at, "diskURI", "must start with %s", start);
}

static void check_host_and_port(const struct site *at)
{
    if (strchr(site_text(at, ""), ':') == NULL)
        site_invalid(at, "", "must be a host:port pair or multiple pairs separated by commas");
}

/* The sources that a pod and a PersistentVolume both have. */
#define HOST_PATH                                                                                  \
    {                                                                                              \
        "hostPath",                                                                                \
            MEMBERS({"path", RULE_REQUIRED, valid_file_path},                                      \
                    {"type", ONE_OF("", "BlockDevice", "CharDevice", "Directory",                  \
                                    "DirectoryOrCreate", "File", "FileOrCreate", "Socket")})       \
    }
#define CLOUD_DISKS                                                                                \
    {"gcePersistentDisk", MEMBERS(NEEDS("pdName"), {"partition", BETWEEN(0, 255)}),                \
     .shown_as = "persistentDisk"},                                                                \
    {                                                                                              \
        "awsElasticBlockStore", MEMBERS(NEEDS("volumeID"), {"partition", BETWEEN(0, 255)})         \
    }
#define NFS                                                                                        \
    {                                                                                              \
        "nfs", MEMBERS(NEEDS("server"), {"path", RULE_REQUIRED, check_absolute})                   \
    }
#define GLUSTERFS                                                                                  \
    {                                                                                              \
        "glusterfs", MEMBERS(NEEDS("endpoints"), NEEDS("path"))                                    \
    }
#define FLOCKER                                                                                    \
    {                                                                                              \
        "flocker", 0, check_flocker                                                                \
    }
#define RBD                                                                                        \
    {                                                                                              \
        "rbd", MEMBERS(NEEDS("monitors"), NEEDS("image"))                                          \
    }
#define CEPHFS                                                                                     \
    {                                                                                              \
        "cephfs", MEMBERS(NEEDS("monitors")), .rival_name = "cephFS"                               \
    }
#define CINDER                                                                                     \
    {                                                                                              \
        "cinder", MEMBERS(NEEDS("volumeID"), {"secretRef", MEMBERS(NEEDS("name"))})                \
    }
#define QUOBYTE                                                                                    \
    {                                                                                              \
        "quobyte", MEMBERS({"registry", RULE_REQUIRED, check_host_and_port}, NEEDS("volume"))      \
    }
#define ISCSI                                                                                      \
    {                                                                                              \
        "iscsi", 0, check_chap,                                                                    \
            MEMBERS(NEEDS("targetPortal"), {"iqn", RULE_REQUIRED, check_target_name},              \
                    {"lun", BETWEEN(0, 255)},                                                      \
                    {"initiatorName", 0, check_target_name, .shown_as = "initiatorname"})          \
    }
#define LATER_SOURCES                                                                              \
    {"azureFile", MEMBERS(NEEDS("secretName"), NEEDS("shareName"))},                               \
        {"vsphereVolume", MEMBERS(NEEDS("volumePath"))},                                           \
        {"photonPersistentDisk", MEMBERS(NEEDS("pdID"))},                                          \
        {"portworxVolume", MEMBERS(NEEDS("volumeID"))},                                            \
    {                                                                                              \
        "azureDisk", 0, check_azure_disk,                                                          \
            MEMBERS(NEEDS("diskName"), {"cachingMode", ONE_OF("None", "ReadOnly", "ReadWrite")},   \
                    {"kind", ONE_OF("Dedicated", "Managed", "Shared")})                            \
    }
#define SCALE_IO                                                                                   \
    {                                                                                              \
        "scaleIO", MEMBERS(NEEDS("gateway"), NEEDS("system"), NEEDS("volumeName"))                 \
    }
#define STORAGE_OS                                                                                 \
    {                                                                                              \
        "storageos", MEMBERS({"volumeName", RULE_REQUIRED, valid_dns_label},                       \
                             {"volumeNamespace", 0, valid_dns_label},                              \
                             {"secretRef", MEMBERS(NEEDS("name"))})                                \
    }

static const struct field_rule pod_sources[] = {
    {"emptyDir", MEMBERS({"sizeLimit", 0, valid_amount})},
    HOST_PATH,
    {"gitRepo", MEMBERS(NEEDS("repository"), {"directory", 0, valid_relative_path})},
    CLOUD_DISKS,
    {"secret", MEMBERS(NEEDS("secretName"), {"", .members = key_file_rules})},
    NFS,
    ISCSI,
    GLUSTERFS,
    FLOCKER,
    {"persistentVolumeClaim", MEMBERS(NEEDS("claimName"))},
    RBD,
    CINDER,
    CEPHFS,
    QUOBYTE,
    {"downwardAPI", .members = downward_rules,
     .rival_name = "downwarAPI"}, /* the real server's typo */
    {"fc", 0, check_fibre_channel},
    {"flexVolume", MEMBERS(NEEDS("driver"))},
    {"configMap", MEMBERS(NEEDS("name"), {"", .members = key_file_rules})},
    LATER_SOURCES,
    STORAGE_OS,
    {"projected", 0, check_projections, MEMBERS({"defaultMode", 0, check_mode})},
    SCALE_IO,
    {"csi",
     MEMBERS({"driver", 0, valid_csi_driver},
             {"nodePublishSecretRef", MEMBERS({"name", RULE_REQUIRED, valid_dns_subdomain})})},
    {"ephemeral", MEMBERS({"volumeClaimTemplate", RULE_REQUIRED,
                           MEMBERS({"metadata", 0, valid_template_metadata},
                                   {"spec", .members = claim_spec_rules})})},
    {0},
};

json_t *valid_volumes(const struct site *spec)
{
    json_t *volumes = json_object();
    SITE_EACH (volume, spec, "volumes") {
        size_t known = json_array_size(spec->causes);
        site_check_union(volume, pod_sources, "volume type");
        site_check(volume, RULES({"name", RULE_REQUIRED, valid_dns_label}));
        if (json_object_get(volumes, site_text(volume, "name")) != NULL)
            site_duplicate(volume, "name");
        if (json_array_size(spec->causes) == known)
            json_object_set(volumes, site_text(volume, "name"), volume->value);
    }
    return volumes;
}

static const struct field_rule secret_reference_rules[] = {
    {"name", RULE_REQUIRED, valid_dns_subdomain},
    {"namespace", RULE_REQUIRED, valid_dns_label},
    {0},
};

static const struct field_rule persistent_sources[] = {
    HOST_PATH,
    CLOUD_DISKS,
    GLUSTERFS,
    FLOCKER,
    NFS,
    RBD,
    QUOBYTE,
    CEPHFS,
    ISCSI,
    CINDER,
    {"fc", 0, check_fibre_channel},
    {"flexVolume", MEMBERS(NEEDS("driver"))},
    LATER_SOURCES,
    SCALE_IO,
    {"local", MEMBERS({"path", RULE_REQUIRED, valid_file_path})},
    STORAGE_OS,
    {"csi", MEMBERS({"driver", 0, valid_csi_driver}, NEEDS("volumeHandle"),
                    {"controllerPublishSecretRef", .members = secret_reference_rules},
                    {"controllerExpandSecretRef", .members = secret_reference_rules},
                    {"nodePublishSecretRef", .members = secret_reference_rules},
                    {"nodeExpandSecretRef", .members = secret_reference_rules})},
    {0},
};

void valid_persistent_source(const struct site *spec)
{
    site_check_union(spec, persistent_sources, "volume type");
    for (const struct field_rule *source = persistent_sources; source->path != NULL; source++)
        if (spec->parent->parent == NULL && site_is_changed(spec, source->path)) {
            site_forbidden(spec, "persistentvolumesource",
                           "spec.persistentvolumesource is immutable after creation");
            break;
        }
}
