/* The security contexts of a pod and of its containers. */
#include "apis/k8s/validation/pod_rules.h"

#define USER_ID BETWEEN(0, INT32_MAX)

static void check_seccomp(const struct site *at)
{
    bool is_local = site_is(at, "type", "Localhost");
    site_check(at,
               RULES({"type", RULE_REQUIRED, ONE_OF("Localhost", "RuntimeDefault", "Unconfined"),
                      .detail = "type is required when seccompProfile is set"}));
    if (is_local && !site_has(at, "localhostProfile"))
        site_required(at, "localhostProfile", "must be set when seccomp type is Localhost");
    else if (is_local)
        valid_relative_path(SITE_AT(at, "localhostProfile"));
    else if (site_has(at, "localhostProfile"))
        site_invalid(at, "localhostProfile", "can only be set when seccomp type is Localhost");
}

static void check_app_armor(const struct site *at)
{
    const char *profile = site_text(at, "localhostProfile");
    site_check(at,
               RULES({"type", RULE_REQUIRED, ONE_OF("Localhost", "RuntimeDefault", "Unconfined"),
                      .detail = "type is required when appArmorProfile is set"}));
    if (site_is(at, "type", "Localhost")) {
        site_check(at, RULES({"localhostProfile", RULE_REQUIRED, .max_size = 4095,
                              .detail = "must be set when AppArmor type is Localhost"}));
        if (*profile == ' ' || text_ends_with(profile, " "))
            site_invalid(at, "localhostProfile", "must not be padded with whitespace");
    } else if (site_has(at, "localhostProfile") &&
               (site_is(at, "type", "RuntimeDefault") || site_is(at, "type", "Unconfined"))) {
        site_invalid(at, "localhostProfile", "can only be set when AppArmor type is Localhost");
    }
}

static void check_not_empty(const struct site *at)
{
    if (site_is(at, "", ""))
        site_invalid(at, "", "%s cannot be an empty string", at->name);
}

static void check_windows_user(const struct site *at)
{
    const char *name = site_text(at, ""), *slash = strchr(name, '\\');
    const char *user = slash != NULL ? slash + 1 : name;
    if (user[strspn(user, ". ")] == '\0' || strlen(user) > 104 ||
        strpbrk(user, "\"/\\:;|=,+*?<>@[]") != NULL)
        site_invalid(at, "", "must be a valid Windows user name");
}

static const struct field_rule shared_rules[] = {
    {"runAsUser", USER_ID},
    {"runAsGroup", USER_ID},
    {"seccompProfile", 0, check_seccomp},
    {"appArmorProfile", 0, check_app_armor},
    {"windowsOptions",
     MEMBERS({"gmsaCredentialSpecName", 0, valid_dns_subdomain},
             {"gmsaCredentialSpec", 0, check_not_empty}, {"runAsUserName", 0, check_windows_user})},
    {0},
};

static void check_privileges(const struct site *at)
{
    json_t *host_users = site_value(site_above(at, "spec"), "hostUsers");
    json_t *escalates = site_value(at, "allowPrivilegeEscalation");
    if (site_is(at, "procMount", "Unmasked") && !json_is_false(host_users))
        site_invalid(at, "procMount", "`hostUsers` must be false to use `Unmasked`");
    if (json_is_false(escalates) && site_is_true(at, "privileged"))
        site_invalid(at, "",
                     "cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
    if (json_is_false(escalates) &&
        value_has_text(site_value(at, "capabilities.add"), "CAP_SYS_ADMIN"))
        site_invalid(at, "",
                     "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` "
                     "CAP_SYS_ADMIN");
}

const struct field_rule container_security_rules[] = {
    {"", 0, check_privileges, shared_rules},
    {"procMount", ONE_OF("Default", "Unmasked")},
    {0},
};

static void check_sysctl_name(const struct site *at)
{
    char *name = xstrdup(site_text(at, ""));
    /* Its parts are DNS labels in which '_' may stand for '-', with '/' or '.' between them. */
    for (char *letter = name; (letter = strpbrk(letter, "_/")) != NULL;)
        *letter = *letter == '_' ? '-' : '.';
    if (!name_is_valid(NAME_DNS_SUBDOMAIN, name))
        site_invalid(at, "",
                     "must have at most 253 characters and match regex "
                     "^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$");
    else if (text_after(name, "net.") && site_is_true(site_above(at, "spec"), "hostNetwork"))
        site_invalid(at, "", "may not be specified when 'hostNetwork' is true");
    else if ((text_after(name, "kernel.shm") || text_after(name, "kernel.msg") ||
              text_is(name, "kernel.sem") || text_after(name, "fs.mqueue.")) &&
             site_is_true(site_above(at, "spec"), "hostIPC"))
        site_invalid(at, "", "may not be specified when 'hostIPC' is true");
    free(name);
}

static const struct field_rule pod_rules[] = {
    {"", .members = shared_rules},
    {"fsGroup", USER_ID},
    {"supplementalGroups[]", USER_ID},
    {"sysctls[]", MEMBERS({"name", RULE_REQUIRED, check_sysctl_name})},
    {"sysctls", .unique = "name"},
    {"fsGroupChangePolicy", ONE_OF("Always", "OnRootMismatch")},
    {"supplementalGroupsPolicy", ONE_OF("Merge", "Strict")},
    {"seLinuxChangePolicy", ONE_OF("Recursive")},
    {0},
};

/* Each system refuses the other's settings. */
static void check_for_system(const struct site *owner, bool is_windows)
{
    const char *const *refused =
        is_windows
            ? WORDS("appArmorProfile", "seLinuxOptions", "seccompProfile", "capabilities",
                    "readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount",
                    "runAsUser", "runAsGroup", "fsGroup", "fsGroupChangePolicy", "sysctls",
                    "supplementalGroups", "supplementalGroupsPolicy", "seLinuxChangePolicy")
            : WORDS("windowsOptions");
    const struct site *context = SITE_AT(owner, "securityContext");
    for (; *refused != NULL; refused++)
        if (site_has(context, *refused))
            site_forbidden(context, *refused, "%s",
                           is_windows ? "cannot be set for a windows pod"
                                      : "windows options cannot be set for a linux pod");
}

static void check_system(const struct site *at)
{
    const struct site *spec = at->parent;
    bool is_windows = site_is(at, "name", "windows");
    if (site_is(at, "name", ""))
        site_required(at, "name", NULL);
    else if (!is_windows && !site_is(at, "name", "linux"))
        site_unsupported(SITE_AS(at, "", site_value(at, "name")), "", WORDS("linux", "windows"));
    if (!is_windows && !site_is(at, "name", "linux"))
        return;
    check_for_system(spec, is_windows);
    for (const char *const *list = WORDS("initContainers", "containers"); *list != NULL; list++)
        SITE_EACH (container, spec, *list)
            check_for_system(container, is_windows);
    for (const char *const *key =
             WORDS("hostUsers", "hostPID", "hostIPC", "shareProcessNamespace", "resources");
         is_windows && *key != NULL; key++)
        if (site_has(spec, *key))
            site_forbidden(spec, *key, "cannot be set for a windows pod");
}

static void check_host_processes(const struct site *spec)
{
    static const char path[] = "securityContext.windowsOptions.hostProcess";
    json_t *of_pod = site_value(spec, path);
    size_t all = 0, on_host = 0;
    for (const char *const *list = WORDS("initContainers", "containers"); *list != NULL; list++) {
        SITE_EACH (container, spec, *list) {
            json_t *own = site_value(container, path), *effective = own != NULL ? own : of_pod;
            if (own != NULL && of_pod != NULL && own != of_pod)
                site_invalid(container, path,
                             "pod hostProcess value must be identical if both are specified");
            all++;
            on_host += json_is_true(effective);
        }
    }
    if (on_host > 0 && on_host != all)
        site_invalid(SITE_AS(spec, "", NULL), "",
                     "If pod contains any hostProcess containers then all containers must be "
                     "HostProcess containers");
    if (on_host > 0 && !site_is_true(spec, "hostNetwork"))
        site_invalid(spec, "hostNetwork",
                     "hostNetwork must be true if pod contains any hostProcess containers");
}

void valid_pod_security(const struct site *spec)
{
    static const char *const on_host[][2] = {
        {"hostNetwork", "hostNetwork"}, {"hostPID", "HostPID"}, {"hostIPC", "HostIPC"}};
    json_t *host_users = site_value(spec, "hostUsers");
    site_check(spec, RULES({"securityContext", .members = pod_rules}, {"os", 0, check_system}));
    check_host_processes(spec);
    if (site_is_true(spec, "shareProcessNamespace") && site_is_true(spec, "hostPID"))
        site_invalid(SITE_AS(spec, "securityContext", spec->value), "shareProcessNamespace",
                     "ShareProcessNamespace and HostPID cannot both be enabled");
    for (size_t i = 0; json_is_false(host_users) && i < COUNT(on_host); i++)
        if (site_is_true(spec, on_host[i][0]))
            site_forbidden(spec, on_host[i][1], "when `hostUsers` is false");
    for (const char *const *list = CONTAINER_LISTS; json_is_false(host_users) && *list != NULL;
         list++)
        SITE_EACH (container, spec, *list)
            if (site_has(container, "volumeDevices"))
                site_forbidden(container, "volumeDevices", "when `hostUsers` is false");
}
