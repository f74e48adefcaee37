#include "apis/k8s/kinds/defaults.h"

#include "apis/k8s/validation/pod_rules.h"
#include "base/path.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

/* A new reference. Strings and numbers never change, so each is parsed once and shared. */
static json_t *parse_once(const char *json)
{
    static json_t *parsed;
    if (*json == '{' || *json == '[')
        return text_is(json, "{}") ? json_object() : json_loads(json, 0, NULL);
    if (parsed == NULL)
        parsed = json_object();
    if (json_object_get(parsed, json) == NULL)
        json_object_set_new(parsed, json, json_loads(json, JSON_DECODE_ANY, NULL));
    return json_incref(json_object_get(parsed, json));
}

/* What to do to each value that a path's steps lead to, all but a last one that names a field. */
struct field_change {
    const struct default_value *row; /* NULL to remove the field */
    const char *field;               /* or "" for the value itself */
};

static bool make_change(json_t *value, void *context)
{
    const struct field_change *change = context;
    const struct default_value *row = change->row;
    if (row == NULL) {
        json_object_del(value, change->field);
        return false;
    }
    if (*change->field != '\0') {
        json_t *owner = value;
        value = json_object_get(owner, change->field);
        if (row->json != NULL && json_is_object(owner) && (value == NULL || json_is_null(value)))
            json_object_set_new_nocheck(owner, change->field, value = parse_once(row->json));
    }
    if (row->members != NULL)
        defaults_apply(value, row->members);
    if (row->set != NULL && json_is_object(value))
        row->set(value);
    return false;
}

static void change_at(json_t *object, const char *path, const struct default_value *row)
{
    const char *dot = strrchr(path, '.');
    if (dot == NULL) {
        make_change(object, &(struct field_change){row, path});
    } else if (dot[1] == '*') {
        path_visit(object, path, PATH_STARS, make_change, &(struct field_change){row, ""});
    } else {
        char owners[80];
        *(char *)mempcpy(owners, path, (size_t)(dot - path)) = '\0';
        path_visit(object, owners, PATH_STARS, make_change, &(struct field_change){row, dot + 1});
    }
}

void defaults_apply(json_t *object, const struct default_value *defaults)
{
    for (; json_is_object(object) && defaults->path != NULL; defaults++)
        change_at(object, defaults->path, defaults);
}

void defaults_drop(json_t *object, const char *const *paths)
{
    for (; object != NULL && *paths != NULL; paths++)
        change_at(object, *paths, NULL);
}

static const struct default_value request_defaults[] = {
    {"httpGet.path", TEXT("/")},
    {"httpGet.scheme", TEXT("HTTP")},
    {0},
};

static const struct default_value probe_defaults[] = {
    {"", .members = request_defaults},
    {"grpc.service", TEXT("")},
    {"timeoutSeconds", "1"},
    {"periodSeconds", "10"},
    {"successThreshold", "1"},
    {"failureThreshold", "3"},
    {0},
};

/* An image with no tag and no digest has the tag "latest". A name that cannot be read has none. */
static void set_pull_policy(json_t *container)
{
    const char *image = value_text_or(container, "image", ""), *slash = strrchr(image, '/');
    const char *last = slash != NULL ? slash + 1 : image;
    size_t length = strspn(last, "abcdefghijklmnopqrstuvwxyz0123456789._-");
    bool floats = length > 0 && *image != '/' && *image != '.' &&
                  (text_is(last + length, "") || text_is(last + length, ":latest") ||
                   text_after(last + length, ":latest@") != NULL);
    defaults_apply(container,
                   DEFAULTS({"imagePullPolicy", floats ? TEXT("Always") : TEXT("IfNotPresent")}));
}

static const struct default_value container_defaults[] = {
    {"terminationMessagePath", TEXT("/dev/termination-log")},
    {"terminationMessagePolicy", TEXT("File")},
    {"", .set = set_pull_policy},
    {"ports.*.protocol", TEXT("TCP")},
    {"env.*.valueFrom.fieldRef.apiVersion", TEXT("v1")},
    {"env.*.valueFrom.fileKeyRef.optional", "false"},
    {"livenessProbe", .members = probe_defaults},
    {"readinessProbe", .members = probe_defaults},
    {"startupProbe", .members = probe_defaults},
    {"lifecycle.postStart", .members = request_defaults},
    {"lifecycle.preStop", .members = request_defaults},
    {0},
};

const struct default_value claim_spec_defaults[] = {{"volumeMode", TEXT("Filesystem")}, {0}};

const struct default_value volume_source_defaults[] = {
    {"hostPath.type", TEXT("")},
    {"configMap.defaultMode", "420"},
    {"secret.defaultMode", "420"},
    {"downwardAPI",
     .members = DEFAULTS({"defaultMode", "420"}, {"items.*.fieldRef.apiVersion", TEXT("v1")})},
    {"projected",
     .members = DEFAULTS({"defaultMode", "420"},
                         {"sources.*.downwardAPI.items.*.fieldRef.apiVersion", TEXT("v1")},
                         {"sources.*.serviceAccountToken.expirationSeconds", "3600"})},
    {"ephemeral.volumeClaimTemplate.spec", .members = claim_spec_defaults},
    {"iscsi.iscsiInterface", TEXT("default")},
    {"rbd", .members = DEFAULTS({"pool", TEXT("rbd")}, {"user", TEXT("admin")},
                                {"keyring", TEXT("/etc/ceph/keyring")})},
    {"azureDisk", .members = DEFAULTS({"cachingMode", TEXT("ReadWrite")}, {"fsType", TEXT("ext4")},
                                      {"readOnly", "false"}, {"kind", TEXT("Shared")})},
    {"scaleIO",
     .members = DEFAULTS({"storageMode", TEXT("ThinProvisioned")}, {"fsType", TEXT("xfs")})},
    {0},
};

static void set_empty_source(json_t *volume)
{
    if (json_object_size(volume) == 1)
        json_object_set_new(volume, "emptyDir", json_object());
}

static const struct default_value spec_defaults[] = {
    {"volumes.*", .members = volume_source_defaults, set_empty_source},
    {"initContainers.*", .members = container_defaults},
    {"containers.*", .members = container_defaults},
    {"ephemeralContainers.*", .members = container_defaults},
    {"restartPolicy", TEXT("Always")},
    {"terminationGracePeriodSeconds", "30"},
    {"dnsPolicy", TEXT("ClusterFirst")},
    {"securityContext", "{}"},
    {"schedulerName", TEXT("default-scheduler")},
    {0},
};

void pod_spec_set_defaults(json_t *spec)
{
    defaults_apply(spec, spec_defaults);
    if (json_object_set(spec, "serviceAccount", json_object_get(spec, "serviceAccountName")) != 0)
        json_object_set(spec, "serviceAccountName", json_object_get(spec, "serviceAccount"));
}

/* Removes the items of a list whose names are keys of `names`, and the list if none is left. */
static void drop_named(json_t *owner, const char *list, json_t *names)
{
    json_t *kept = json_array();
    ITEM_EACH (item, json_object_get(owner, list))
        if (value_member(names, value_text(item, "name")) == NULL)
            json_array_append(kept, item);
    path_set(owner, list, json_array_size(kept) > 0 ? kept : NULL);
    json_decref(kept);
}

static void drop_from_container(json_t *container, json_t *images, bool is_init)
{
    json_t *lifecycle = json_object_get(container, "lifecycle");
    defaults_drop(container, WORDS("restartPolicyRules", "env.*.valueFrom.fileKeyRef"));
    if (!is_init || !text_is(value_text(container, "restartPolicy"), "Always"))
        json_object_del(container, "restartPolicy");
    if (json_object_del(lifecycle, "stopSignal") == 0 && json_object_size(lifecycle) == 0)
        json_object_del(container, "lifecycle");
    if (json_object_size(images) > 0)
        drop_named(container, "volumeMounts", images);
}

void pod_spec_drop_disabled(json_t *spec)
{
    json_t *images = json_object();
    ITEM_EACH (volume, json_object_get(spec, "volumes"))
        if (value_member(volume, "image") != NULL)
            value_count(images, value_text_or(volume, "name", ""), 1);
    if (json_object_size(images) > 0)
        drop_named(spec, "volumes", images);
    defaults_drop(spec,
                  WORDS("hostnameOverride", "volumes.*.projected.sources.*.clusterTrustBundle",
                        "volumes.*.projected.sources.*.podCertificate"));
    for (const char *const *list = CONTAINER_LISTS; *list != NULL; list++)
        ITEM_EACH (container, json_object_get(spec, *list))
            drop_from_container(container, images, text_is(*list, "initContainers"));
    json_decref(images);
}
