/* Containers of all three sorts. */
#include <ctype.h>

#include "apis/k8s/validation/pod_rules.h"

static void check_variable_name(const struct site *at)
{
    const char *rest = site_text(at, "");
    while (*rest >= ' ' && *rest <= '~' && *rest != '=')
        rest++;
    if (*rest != '\0')
        site_invalid(at, "",
                     "a valid environment variable name must consist only of printable ASCII "
                     "characters other than '='");
}

/* The key in "metadata.labels['KEY']", for the caller to free; or NULL. */
static char *subscript_of(const char *path, const char *map)
{
    const char *key = text_after(text_after(path, map), "['");
    return key != NULL && text_ends_with(key, "']") ? xstrndup(key, strlen(key) - 2) : NULL;
}

void valid_field_reference(const struct site *at, const char *const *supported)
{
    const char *path = site_text(at, "fieldPath");
    char *label = subscript_of(path, "metadata.labels");
    char *annotation = subscript_of(path, "metadata.annotations");
    char *key = annotation != NULL ? text_lower(annotation) : label;
    bool is_known =
        text_is_among(path, WORDS("metadata.annotations", "metadata.labels", "spec.nodeName",
                                  "spec.restartPolicy", "spec.serviceAccountName",
                                  "spec.schedulerName", "status.phase", "status.hostIP",
                                  "status.hostIPs", "status.podIP", "status.podIPs"));
    if (*path == '\0')
        site_required(at, "fieldPath", NULL);
    else if (!site_is(at, "apiVersion", "v1"))
        site_invalid(at, "fieldPath", "error converting fieldPath: unsupported pod version: %s",
                     site_text(at, "apiVersion"));
    else if (key != NULL)
        valid_name(at, NAME_QUALIFIED, key);
    else if (!text_is_among(path, supported) && is_known)
        site_unsupported(at, "fieldPath", supported);
    else if (!text_is_among(path, supported))
        site_invalid(at, "fieldPath", "error converting fieldPath: field label not supported: %s",
                     path);
    free(annotation);
    free(key);
}

static void check_variable_field(const struct site *at)
{
    valid_field_reference(at, WORDS("metadata.name", "metadata.namespace", "metadata.uid",
                                    "spec.nodeName", "spec.serviceAccountName", "status.hostIP",
                                    "status.hostIPs", "status.podIP", "status.podIPs"));
}

void valid_resource_reference(const struct site *at)
{
    const char *const *supported =
        WORDS("limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu",
              "requests.ephemeral-storage", "requests.memory");
    const char *resource = site_text(at, "resource"), *divisor = site_text(at, "divisor");
    bool is_cpu = text_ends_with(resource, ".cpu");
    if (*resource == '\0')
        site_required(at, "resource", NULL);
    else if (!text_is_among(resource, supported) && !text_after(resource, "limits.hugepages-") &&
             !text_after(resource, "requests.hugepages-"))
        site_unsupported(at, "resource", supported);
    else if (!text_is_among(divisor, is_cpu ? WORDS("0", "1m", "1")
                                            : WORDS("0", "1", "1k", "1M", "1G", "1T", "1P", "1E",
                                                    "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")))
        site_invalid(at, "divisor", "only divisor's values %s are supported with the %s resource",
                     is_cpu ? "1m and 1"
                            : "1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei",
                     strchr(resource, '.') + 1);
}

static void check_variable_source(const struct site *at)
{
    size_t sources = site_count_set(
        at, WORDS("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"));
    if (sources == 0)
        site_invalid(at, "",
                     "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or "
                     "`secretKeyRef`");
    else if (site_has(at->parent, "value"))
        site_invalid(at, "", "may not be specified when `value` is not empty");
    else if (sources > 1)
        site_invalid(at, "", "may not have more than one field specified at a time");
}

static const struct field_rule key_reference_rules[] = {
    {"name", RULE_IF_UNSET, valid_dns_subdomain},
    {"key", RULE_REQUIRED, valid_data_key},
    {0},
};

static const struct field_rule variable_rules[] = {
    {"name", RULE_REQUIRED, check_variable_name},
    {"valueFrom", 0, check_variable_source,
     MEMBERS({"fieldRef", 0, check_variable_field},
             {"resourceFieldRef", 0, valid_resource_reference},
             {"configMapKeyRef", .members = key_reference_rules},
             {"secretKeyRef", .members = key_reference_rules})},
    {0},
};

static void check_variables_source(const struct site *at)
{
    size_t sources = site_count_set(at, WORDS("configMapRef", "secretRef"));
    if (sources != 1)
        site_invalid(at->parent, "", "%s",
                     sources == 0 ? "must specify one of: `configMapRef` or `secretRef`"
                                  : "may not have more than one field specified at a time");
}

static void check_header_name(const struct site *header)
{
    const char *name = site_text(header, "name"), *rest = name;
    while (isalnum((unsigned char)*rest) || *rest == '-')
        rest++;
    if (*name == '\0' || *rest != '\0')
        site_invalid(SITE_AS(header->parent, "", site_value(header, "name")), "",
                     "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. "
                     "'X-Header-Name', regex used for validation is '[-A-Za-z0-9]+')");
}

static void check_sleep(const struct site *at)
{
    json_int_t grace = site_integer(site_above(at, "spec"), "terminationGracePeriodSeconds");
    if (site_integer(at, "seconds") < 0 || site_integer(at, "seconds") > grace)
        site_invalid(SITE_AS(at, "", site_value(at, "seconds")), "",
                     "must be non-negative and less than terminationGracePeriodSeconds (%lld)",
                     grace);
}

static const struct field_rule request_rules[] = {
    {"port", RULE_IF_UNSET, valid_port_or_name},
    {"scheme", ONE_OF("HTTP", "HTTPS")},
    {"httpHeaders[]", 0, check_header_name},
    {0},
};

static void check_handler(const struct site *at)
{
    site_check_union(at,
                     RULES({"exec", MEMBERS({"command", RULE_REQUIRED})},
                           {"httpGet", .members = request_rules},
                           {"tcpSocket", .members = request_rules},
                           {"grpc", .members = request_rules}, {"sleep", 0, check_sleep}),
                     "handler type");
}

static void check_probe(const struct site *at)
{
    bool is_readiness = text_is(at->name, "readinessProbe");
    check_handler(at);
    for (const char *const *key = WORDS("initialDelaySeconds", "timeoutSeconds", "periodSeconds",
                                        "successThreshold", "failureThreshold");
         *key != NULL; key++)
        valid_not_negative(SITE_AT(at, *key));
    site_check(at, RULES({"terminationGracePeriodSeconds", 0, valid_positive}));
    if (is_readiness && site_has(at, "terminationGracePeriodSeconds"))
        site_invalid(at, "terminationGracePeriodSeconds", "must not be set for readinessProbes");
    if (!is_readiness && site_integer(at, "successThreshold") != 1)
        site_invalid(at, "successThreshold", "must be 1");
}

static void check_resize_policy(const struct site *at)
{
    bool never_restarts = site_is(site_above(at, "spec"), "restartPolicy", "Never");
    json_t *seen = json_object();
    SITE_EACH (policy, at, "") {
        if (site_is_repeated(seen, site_value(policy, "resourceName")))
            site_duplicate(SITE_AS(policy, "", site_value(policy, "resourceName")), "");
        site_check(SITE_AS(at, "", site_value(policy, "resourceName")),
                   RULES({"", RULE_REQUIRED, ONE_OF("cpu", "memory")}));
        site_check(SITE_AS(at, "", site_value(policy, "restartPolicy")),
                   RULES({"", RULE_REQUIRED, ONE_OF("NotRequired", "RestartContainer")}));
        if (never_restarts && !site_is(policy, "restartPolicy", "NotRequired"))
            site_invalid(at, "", "must be 'NotRequired' when `restartPolicy` is 'Never'");
    }
    json_decref(seen);
}

static void check_image(const struct site *at)
{
    const char *image = site_text(at, "");
    bool is_in_pod = site_above(at, "spec")->parent->parent == NULL;
    if (is_in_pod && (*image == ' ' || text_ends_with(image, " ") || text_ends_with(image, "\n")))
        site_invalid(at, "", "must not have leading or trailing whitespace");
}

static const struct field_rule common_rules[] = {
    {"name", RULE_REQUIRED, valid_dns_label},
    {"image", RULE_REQUIRED, check_image},
    {"terminationMessagePolicy", ONE_OF("File", "FallbackToLogsOnError")},
    {"ports[]", MEMBERS({"name", 0, valid_port_name}, {"containerPort", RULE_REQUIRED, valid_port},
                        {"hostPort", 0, valid_port}, {"protocol", PROTOCOLS})},
    {"ports", .unique = "name"},
    {"env[]", .members = variable_rules},
    {"envFrom[]", 0, check_variables_source,
     MEMBERS({"prefix", 0, check_variable_name},
             {"configMapRef", MEMBERS({"name", RULE_REQUIRED, valid_dns_subdomain})},
             {"secretRef", MEMBERS({"name", RULE_REQUIRED, valid_dns_subdomain})})},
    {0},
};

/* These follow the mounts, which need the pod's volumes. */
static const struct field_rule later_rules[] = {
    {"imagePullPolicy", ONE_OF("Always", "IfNotPresent", "Never")},
    {"resources", 0, valid_container_resources},
    {"resizePolicy", 0, check_resize_policy},
    {"securityContext", .members = container_security_rules},
    {0},
};

static const struct field_rule long_running_rules[] = {
    {"lifecycle", MEMBERS({"postStart", 0, check_handler}, {"preStop", 0, check_handler})},
    {"livenessProbe", 0, check_probe},
    {"readinessProbe", 0, check_probe},
    {"startupProbe", 0, check_probe},
    {0},
};

/* The real server names these fields without the index of their mount. */
static void check_mount_options(const struct site *container, const struct site *mount)
{
    const struct site *at = SITE_AS(mount->parent, "", mount->value);
    site_check(at,
               RULES({"subPath", 0, valid_relative_path}, {"subPathExpr", 0, valid_relative_path},
                     {"mountPropagation", ONE_OF("Bidirectional", "HostToContainer", "None")},
                     {"recursiveReadOnly", ONE_OF("Disabled", "Enabled", "IfPossible")}));
    if (site_has(at, "subPath") && site_has(at, "subPathExpr"))
        site_invalid(mount, "subPathExpr", "subPathExpr and subPath are mutually exclusive");
    if (site_is(at, "mountPropagation", "Bidirectional") &&
        !site_is_true(container, "securityContext.privileged"))
        site_forbidden(
            at, "mountPropagation",
            "Bidirectional mount propagation is available only to privileged containers");
    if (!site_is(at, "recursiveReadOnly", "Enabled") &&
        !site_is(at, "recursiveReadOnly", "IfPossible"))
        return;
    if (!site_is_true(at, "readOnly"))
        site_forbidden(at, "recursiveReadOnly", "may only be specified when readOnly is true");
    if (site_has(at, "mountPropagation") && !site_is(at, "mountPropagation", "None"))
        site_forbidden(at, "recursiveReadOnly",
                       "may only be specified when mountPropagation is None or not specified");
}

/* A new object whose keys are the texts that the list's items have under `key`. */
static json_t *texts_in(const struct site *container, const char *list, const char *key)
{
    json_t *texts = json_object();
    ITEM_EACH (item, site_value(container, list))
        value_count(texts, value_text_or(item, key, ""), 1);
    return texts;
}

/* Mounts and devices are checked alike, each against the other. */
static void check_attachments(const struct site *container, json_t *volumes, bool are_mounts)
{
    const char *const lists[] = {"volumeDevices", "volumeMounts"};
    const char *const keys[] = {"devicePath", "mountPath"};
    const char *key = keys[are_mounts], *other = lists[!are_mounts];
    if (!site_has(container, lists[are_mounts]))
        return;
    json_t *other_names = texts_in(container, other, "name"), *paths = json_object();
    json_t *other_paths = texts_in(container, other, keys[!are_mounts]), *names = json_object();
    SITE_EACH (item, container, lists[are_mounts]) {
        json_t *volume = json_object_get(volumes, site_text(item, "name"));
        site_check(item, RULES({"name", RULE_REQUIRED}, {key, RULE_REQUIRED}));
        if (volume == NULL)
            site_not_found(item, "name");
        if (site_is_repeated(paths, site_value(item, key)))
            site_invalid(item, key, "must be unique");
        if (json_object_get(other_names, site_text(item, "name")) != NULL)
            site_invalid(item, "name", "must not already exist in %s", other);
        if (json_object_get(other_paths, site_text(item, key)) != NULL)
            site_invalid(item, key, "must not already exist as a path in %s", other);
        if (are_mounts) {
            check_mount_options(container, item);
            continue;
        }
        valid_file_path(SITE_AT(item, key));
        if (site_is_repeated(names, site_value(item, "name")))
            site_invalid(item, "name", "must be unique");
        if (volume && !value_at(volume, "persistentVolumeClaim") && !value_at(volume, "ephemeral"))
            site_invalid(
                item, "name",
                "can only use volume source type of PersistentVolumeClaim or Ephemeral for "
                "block mode");
    }
    json_decref(other_names);
    json_decref(other_paths);
    json_decref(paths);
    json_decref(names);
}

static void check_host_ports(const struct site *container, json_t *taken)
{
    SITE_EACH (port, container, "ports") {
        if (!site_has(port, "hostPort"))
            continue;
        json_t *key = json_sprintf("%s/%s/%lld", site_text(port, "protocol"),
                                   site_text(port, "hostIP"), site_integer(port, "hostPort"));
        if (site_is_repeated(taken, key))
            site_duplicate(SITE_AS(port, "hostPort", key), "");
        json_decref(key);
    }
}

static void check_init_container(const struct site *container)
{
    json_t *taken = json_object();
    check_host_ports(container, taken);
    json_decref(taken);
    if (site_is(container, "restartPolicy", "Always")) {
        site_check(container, long_running_rules);
        return;
    }
    for (const struct field_rule *rule = long_running_rules; rule->path != NULL; rule++)
        if (site_has(container, rule->path))
            site_forbidden(container, rule->path,
                           "may not be set for init containers without restartPolicy=Always");
}

static void check_ephemeral_container(const struct site *container, json_t *targets)
{
    const char *target = site_text(container, "targetContainerName");
    if (*target != '\0' && json_object_get(targets, target) == NULL)
        site_not_found(container, "targetContainerName");
    for (const char *const *key =
             WORDS("ports", "resources", "resizePolicy", "restartPolicy", "livenessProbe",
                   "readinessProbe", "startupProbe", "lifecycle");
         *key != NULL; key++)
        if (text_is(*key, "resources") ? site_size(container, *key) > 0 : site_has(container, *key))
            site_forbidden(container, *key, "cannot be set for an Ephemeral Container");
    SITE_EACH (mount, container, "volumeMounts")
        for (const char *const *key = WORDS("subPath", "subPathExpr"); *key != NULL; key++)
            if (site_has(mount, *key))
                site_forbidden(mount, *key, "cannot be set for an Ephemeral Container");
}

static void check_common(const struct site *container, json_t *volumes, json_t *names)
{
    site_check(container, common_rules);
    check_attachments(container, volumes, true);
    check_attachments(container, volumes, false);
    site_check(container, later_rules);
    if (site_is_repeated(names, site_value(container, "name")))
        site_duplicate(container, "name");
}

void valid_containers(const struct site *spec, json_t *volumes)
{
    json_t *names = json_object(), *host_ports = json_object();
    site_check(spec, RULES({"containers", RULE_REQUIRED}));
    SITE_EACH (container, spec, "containers") {
        check_common(container, volumes, names);
        site_check(container, long_running_rules);
        check_host_ports(container, host_ports);
    }
    SITE_EACH (container, spec, "initContainers") {
        check_common(container, volumes, names);
        check_init_container(container);
    }
    SITE_EACH (container, spec, "ephemeralContainers")
        check_ephemeral_container(container, names);
    SITE_EACH (container, spec, "ephemeralContainers")
        check_common(container, volumes, names);
    json_decref(names);
    json_decref(host_ports);
}
