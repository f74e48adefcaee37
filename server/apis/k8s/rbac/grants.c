/* An entry's name is "KIND LENGTH:NAME/NAMESPACE/BINDING", and its value is the binding's roleRef.
 * The length is there because a subject's name may hold anything. */
#include "apis/k8s/rbac/grants.h"

#include "apis/k8s/object.h"
#include "base/text.h"

static void set_prefix(struct buffer *key, bool is_group, const char *name, const char *namespace)
{
    buffer_truncate(key, 0);
    buffer_add(key, is_group ? "Group " : "User ");
    buffer_add_number(key, (long long)strlen(name));
    buffer_add(key, ":");
    buffer_add(key, name);
    buffer_add(key, "/");
    buffer_add(key, namespace);
    buffer_add(key, "/");
}

static bool is_group(const json_t *subject)
{
    return text_is(value_text(subject, "kind"), "Group");
}

/* The user name or group that the subject stands for, for the caller to free. */
static char *identity_of(const json_t *subject, const json_t *binding)
{
    const char *name = value_text(subject, "name");
    if (!text_is(value_text(subject, "kind"), "ServiceAccount"))
        return xstrdup(name);
    const char *namespace = value_text_or(subject, "namespace", object_text(binding, "namespace"));
    return xasprintf(USER_ACCOUNT_PREFIX "%s:%s", namespace, name);
}

const json_t *grants_subject(const json_t *binding, const json_t *user)
{
    json_t *groups = json_object(), *group, *subject, *found = NULL;
    size_t index;
    json_array_foreach (json_object_get(user, "groups"), index, group)
        json_object_set(groups, json_string_value(group), group);
    json_array_foreach (json_object_get(binding, "subjects"), index, subject) {
        char *identity = identity_of(subject, binding);
        if (found == NULL && (is_group(subject) ? json_object_get(groups, identity) != NULL
                                                : text_is(value_text(user, "username"), identity)))
            found = subject;
        free(identity);
    }
    json_decref(groups);
    return found;
}

/* A new object of the entries for a binding. Either may be NULL. */
static json_t *entries_of(json_t *binding)
{
    json_t *subjects = json_object_get(binding, "subjects"), *subject;
    json_t *entries = subjects != NULL ? json_object() : NULL;
    struct buffer key = {0};
    size_t index;
    json_array_foreach (subjects, index, subject) {
        char *identity = identity_of(subject, binding);
        set_prefix(&key, is_group(subject), identity, object_text(binding, "namespace"));
        buffer_add(&key, object_text(binding, "name"));
        json_object_set_nocheck(entries, key.data, json_object_get(binding, "roleRef"));
        free(identity);
    }
    buffer_free(&key);
    return entries;
}

void grants_update(struct cluster *cluster, UNUSED const struct resource *resource, json_t *before,
                   json_t *after)
{
    if (values_match(json_object_get(before, "subjects"), json_object_get(after, "subjects")))
        return;
    json_t *old = entries_of(before), *new = entries_of(after), *role_ref;
    const char *key;
    json_object_foreach (old, key, role_ref)
        if (json_object_get(new, key) == NULL)
            store_delete(cluster->rbac->grants, key);
    json_object_foreach (new, key, role_ref)
        if (json_object_get(old, key) == NULL)
            store_put(cluster->rbac->grants, key, json_incref(role_ref));
    json_decref(old);
    json_decref(new);
}

void grants_touch(struct cluster *cluster, json_t *binding)
{
    grants_update(cluster, NULL, NULL, binding);
}

json_t *grants_role(const struct rbac *rbac, struct view *view, const char *namespace,
                    const json_t *role_ref)
{
    const char *name = value_text_or(role_ref, "name", "");
    if (text_is(value_text(role_ref, "kind"), "Role"))
        return resource_get(rbac->roles, view, namespace, name);
    return record_value(view_get(view, rbac->cluster_roles->collection, name));
}

struct grant_search {
    const struct rbac *rbac;
    struct view *view;
    grant_fn *visit;
    void *context;
    struct buffer prefix;
};

static bool visit_identity(struct grant_search *search, bool is_group, const char *name,
                           const char *namespace)
{
    set_prefix(&search->prefix, is_group, name, namespace);
    struct scan scan = view_scan(search->view, search->rbac->grants, search->prefix.data);
    while (scan_next(&scan)) {
        struct grant grant = {
            namespace, scan.name + scan.prefix_length, scan.record->value,
            grants_role(search->rbac, search->view, namespace, scan.record->value)};
        if (search->visit(search->context, &grant))
            return true;
    }
    return false;
}

/* The widest group comes last in a user's list and is tried first. So discovery, which everyone may
 * use, never consults a user's own grants, and cannot use up a lag that is counted in calls. */
static bool visit_scope(struct grant_search *search, const json_t *user, const char *namespace)
{
    const json_t *groups = json_object_get(user, "groups");
    for (size_t i = json_array_size(groups); i > 0; i--)
        if (visit_identity(search, true, json_string_value(json_array_get(groups, i - 1)),
                           namespace))
            return true;
    return visit_identity(search, false, value_text_or(user, "username", ""), namespace);
}

bool grants_visit(const struct rbac *rbac, struct view *view, const json_t *user,
                  const char *namespace, grant_fn *visit, void *context)
{
    struct grant_search search = {.rbac = rbac, .view = view, .visit = visit, .context = context};
    bool ended = visit_scope(&search, user, "") ||
                 (namespace[0] != '\0' && visit_scope(&search, user, namespace));
    buffer_free(&search.prefix);
    return ended;
}
