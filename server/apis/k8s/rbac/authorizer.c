#include "apis/k8s/rbac/authorizer.h"

#include "apis/k8s/rbac/grants.h"
#include "apis/k8s/request.h"
#include "base/text.h"
#include "base/value.h"

struct authorization {
    const struct access *access;
    struct grant grant; /* the one that allows it */
    json_t *dangling;   /* made when there is one */
};

bool user_is_master(const json_t *user)
{
    return value_has_text(json_object_get(user, "groups"), GROUP_MASTERS);
}

static bool try_grant(void *context, const struct grant *grant)
{
    struct authorization *decision = context;
    if (grant->role == NULL) {
        if (decision->dangling == NULL)
            decision->dangling = json_array();
        json_array_append(decision->dangling, grant->role_ref);
    }
    decision->grant = *grant;
    return rules_allow(json_object_get(grant->role, "rules"), decision->access);
}

static bool decide(struct call *call, const json_t *user, struct authorization *decision)
{
    const struct access *access = decision->access;
    struct view view = call_view_as(call, OBSERVER_AUTHORIZER);
    return grants_visit(cluster_of(call)->rbac, &view, user,
                        access->path != NULL ? "" : access->namespace, try_grant, decision);
}

void describe_dangling(struct buffer *out, const json_t *role_refs, const char *kind)
{
    json_t *messages = json_object(), *role_ref;
    struct buffer message = {0};
    size_t index;
    json_array_foreach (role_refs, index, role_ref) {
        const char *own = text_is(value_text(role_ref, "kind"), "Role") ? "role" : "clusterrole";
        buffer_truncate(&message, 0);
        buffer_printf(&message, "%s." RBAC_GROUP " ", kind != NULL ? kind : own);
        quote_text(&message, value_text(role_ref, "name"));
        json_object_set(messages, message.data, json_null());
    }
    bool several = json_object_size(messages) > 1;
    const char *text, *separator = several ? "[" : "";
    json_object_foreach (messages, text, role_ref) {
        buffer_printf(out, "%s%s not found", separator, text);
        separator = ", ";
    }
    buffer_add(out, several ? "]" : "");
    buffer_free(&message);
    json_decref(messages);
}

/* Appends `WORDS "NAME"`, or `WORDS "NAME/NAMESPACE"`. */
static void add_named(struct buffer *out, const char *words, const char *name,
                      const char *namespace)
{
    char *text = xasprintf("%s%s%s", name, namespace[0] != '\0' ? "/" : "", namespace);
    buffer_printf(out, "%s ", words);
    quote_text(out, text);
    free(text);
}

static void describe_grant(struct buffer *out, const struct rbac *rbac, const struct grant *grant,
                           const json_t *user)
{
    const struct resource *bindings =
        grant->namespace[0] != '\0' ? rbac->bindings : rbac->cluster_bindings;
    buffer_add(out, "RBAC: allowed by ");
    add_named(out, bindings->kind->name, grant->binding, grant->namespace);
    buffer_add(out, " of ");
    add_named(out, value_text(grant->role_ref, "kind"), value_text(grant->role_ref, "name"), "");
    buffer_add(out, " to ");

    const json_t *subject =
        grants_subject(resource_get(bindings, NULL, grant->namespace, grant->binding), user);
    if (subject == NULL) { /* revoked, which a lagging authorizer does not know yet */
        add_named(out, "User", value_text_or(user, "username", ""), "");
        return;
    }
    const char *kind = value_text(subject, "kind");
    add_named(out, kind, value_text(subject, "name"),
              text_is(kind, "ServiceAccount")
                  ? value_text_or(subject, "namespace", grant->namespace)
                  : "");
}

/* `reason` may be NULL. It is only worded for what is allowed if `always`. */
static bool authorize(struct call *call, const json_t *user, const struct access *access,
                      struct buffer *reason, bool always)
{
    if (user_is_master(user))
        return true;
    struct authorization decision = {.access = access};
    bool allowed = decide(call, user, &decision);
    if (allowed && always)
        describe_grant(reason, cluster_of(call)->rbac, &decision.grant, user);
    if (!allowed && reason != NULL && decision.dangling != NULL) {
        buffer_add(reason, "RBAC: ");
        describe_dangling(reason, decision.dangling, NULL);
    }
    json_decref(decision.dangling);
    return allowed;
}

bool authorizer_allows(struct call *call, const json_t *user, const struct access *access)
{
    return authorize(call, user, access, NULL, false);
}

bool authorizer_explain(struct call *call, const json_t *user, const struct access *access,
                        struct buffer *reason)
{
    return authorize(call, user, access, reason, true);
}

static void describe_denial(struct buffer *out, const json_t *user, const struct access *access)
{
    add_named(out, "User", value_text_or(user, "username", ""), "");
    buffer_printf(out, " cannot %s", access->verb);
    if (access->path != NULL) {
        add_named(out, " path", access->path, "");
        return;
    }
    add_named(out, " resource", access->resource, access->subresource);
    add_named(out, " in API group", access->group, "");
    if (access->namespace[0] != '\0')
        add_named(out, " in the namespace", access->namespace, "");
    else
        buffer_add(out, " at the cluster scope");
}

static void add_html_escaped(struct buffer *out, const char *text)
{
    for (; *text != '\0'; text++) {
        if (strchr("&<>", *text) != NULL)
            buffer_add(out, *text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;");
        else
            buffer_append(out, text, 1);
    }
}

json_t *authorizer_check(struct call *call, const json_t *user, const struct access *access)
{
    struct buffer reason = {0}, denial = {0}, message = {0};
    if (authorize(call, user, access, &reason, false))
        return NULL;
    describe_denial(&denial, user, access);
    add_html_escaped(&message, denial.data);
    if (reason.length > 0)
        buffer_printf(&message, ": %s", reason.data);
    struct subject subject = {0};
    if (access->path == NULL)
        subject = (struct subject){access->group, access->resource, access->name};
    json_t *status = status_forbidden(subject, "%s", message.data);
    buffer_free(&reason);
    buffer_free(&denial);
    buffer_free(&message);
    return status;
}

/* Keeps each binding once, in the order in which the real server lists them. */
static bool gather(void *context, const struct grant *grant)
{
    char *key = xasprintf("%d%s", grant->namespace[0] != '\0', grant->binding);
    struct slot *slot = map_slot(context, key);
    if (slot->value == NULL)
        slot->value = memcpy(NEW(struct grant), grant, sizeof(*grant));
    free(key);
    return false;
}

struct user_rules holdings_of(const struct rbac *rbac, struct view *view, const json_t *user,
                              const char *namespace)
{
    struct user_rules holdings = {json_array(), json_array()};
    struct map grants = {0};
    grants_visit(rbac, view, user, namespace, gather, &grants);
    for (const struct slot *slot = map_seek(&grants, ""); slot != NULL; slot = slot->next[0]) {
        const struct grant *grant = slot->value;
        if (grant->role != NULL)
            json_array_extend(holdings.rules, json_object_get(grant->role, "rules"));
        else
            json_array_append(holdings.dangling, grant->role_ref);
    }
    map_clear(&grants, free);
    return holdings;
}

void holdings_free(struct user_rules *holdings)
{
    json_decref(holdings->rules);
    json_decref(holdings->dangling);
}
