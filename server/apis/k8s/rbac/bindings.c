/* RoleBinding and ClusterRoleBinding. */
#include "apis/k8s/object.h"
#include "apis/k8s/rbac/escalation.h"
#include "apis/k8s/rbac/grants.h"
#include "base/read.h"
#include "base/text.h"

static const char *text_of(const json_t *object, const char *key)
{
    return value_text_or(object, key, "");
}

static bool is_user_or_group(const json_t *subject)
{
    const char *kind = value_text(subject, "kind");
    return text_is(kind, "User") || text_is(kind, "Group");
}

static bool lacks_api_group(const json_t *reference)
{
    return text_of(reference, "apiGroup")[0] == '\0';
}

/* A new reference. */
static json_t *with_api_group(json_t *reference)
{
    json_t *copy = reference != NULL ? json_copy(reference) : json_object();
    json_object_set_new(copy, "apiGroup", json_string(RBAC_GROUP));
    return copy;
}

static void set_defaults(json_t *binding)
{
    json_t *role_ref = json_object_get(binding, "roleRef"), *subject;
    if (lacks_api_group(role_ref))
        json_object_set_new(binding, "roleRef", with_api_group(role_ref));
    size_t index;
    json_array_foreach (json_object_get(binding, "subjects"), index, subject)
        if (lacks_api_group(subject) && is_user_or_group(subject))
            json_array_set_new(value_unshare_member(binding, "subjects"), index,
                               with_api_group(subject));
}

static void validate_role_ref(json_t *causes, const json_t *role_ref, bool namespaced)
{
    const char *group = text_of(role_ref, "apiGroup"), *kind = text_of(role_ref, "kind");
    const char *name = text_of(role_ref, "name");
    if (!text_is(group, RBAC_GROUP))
        cause_unsupported(causes, group, WORDS(RBAC_GROUP), "roleRef.apiGroup");
    if (!text_is(kind, "ClusterRole") && !(namespaced && text_is(kind, "Role")))
        cause_unsupported(causes, kind,
                          namespaced ? WORDS("Role", "ClusterRole") : WORDS("ClusterRole"),
                          "roleRef.kind");
    if (name[0] == '\0')
        cause_required(causes, NULL, "roleRef.name");
    else
        name_validate(causes, NAME_PATH_SEGMENT, name, "roleRef.name");
}

static void validate_subject(json_t *causes, const json_t *subject, size_t index, bool namespaced)
{
    const char *group = text_of(subject, "apiGroup"), *kind = text_of(subject, "kind");
    const char *name = text_of(subject, "name");
    if (name[0] == '\0')
        cause_required(causes, NULL, "subjects[%zu].name", index);
    if (is_user_or_group(subject)) {
        if (!text_is(group, RBAC_GROUP))
            cause_unsupported(causes, group, WORDS(RBAC_GROUP), "subjects[%zu].apiGroup", index);
        return;
    }
    if (!text_is(kind, "ServiceAccount")) {
        cause_unsupported(causes, kind, WORDS("ServiceAccount", "User", "Group"),
                          "subjects[%zu].kind", index);
        return;
    }
    char *field = xasprintf("subjects[%zu].name", index);
    if (name[0] != '\0')
        name_validate(causes, NAME_DNS_SUBDOMAIN, name, field);
    free(field);
    if (group[0] != '\0')
        cause_unsupported(causes, group, WORDS(""), "subjects[%zu].apiGroup", index);
    if (!namespaced && text_of(subject, "namespace")[0] == '\0')
        cause_required(causes, NULL, "subjects[%zu].namespace", index);
}

static void validate_binding(const struct write *write, json_t *causes)
{
    bool namespaced = write->resource->kind->namespaced;
    json_t *subject, *role_ref = json_object_get(write->object, "roleRef");
    size_t index;
    for (int pass = 0; pass < rbac_validation_passes(write); pass++) {
        validate_role_ref(causes, role_ref, namespaced);
        json_array_foreach (json_object_get(write->object, "subjects"), index, subject)
            validate_subject(causes, subject, index, namespaced);
    }
    if (write->old == NULL || values_match(role_ref, json_object_get(write->old, "roleRef")))
        return;
    /* The real message shows the server's internal form. */
    json_t *shown = json_pack("{ssssss}", "APIGroup", text_of(role_ref, "apiGroup"), "Kind",
                              text_of(role_ref, "kind"), "Name", text_of(role_ref, "name"));
    cause_invalid(causes, shown, "cannot change roleRef", "roleRef");
    json_decref(shown);
}

#define BINDING_KIND                                                                               \
    .group = RBAC_GROUP, .version = "v1", .name_rule = NAME_PATH_SEGMENT,                          \
    .create_on_update = true, .copies_on_write = true, .set_defaults = set_defaults,               \
    .admit = escalation_check_binding, .validate = validate_binding, .changed = grants_update,     \
    .touch = grants_touch

const struct kind role_binding_kind = {
    BINDING_KIND,
    .name = "RoleBinding",
    .plural = "rolebindings",
    .namespaced = true,
};

const struct kind cluster_role_binding_kind = {
    BINDING_KIND,
    .name = "ClusterRoleBinding",
    .plural = "clusterrolebindings",
};
