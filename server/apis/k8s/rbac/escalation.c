/* As on a real server, what the writer holds is read from the truth, while `escalate` and `bind`
 * are questions for the authorizer, which can lag. */
#include "apis/k8s/rbac/escalation.h"

#include "apis/k8s/object.h"
#include "apis/k8s/rbac/authorizer.h"
#include "apis/k8s/rbac/grants.h"
#include "apis/k8s/request.h"
#include "base/read.h"
#include "base/text.h"

/* A rule stands for the product of its lists, so a small one can hold a vast number. */
enum {
    MAX_PERMISSIONS = 100000,
    LONG_WORD = 256, /* a word counts once more for each this many bytes */
};

/* An empty list counts as one word. */
static double weight_of(const json_t *rule, const char *key)
{
    size_t weight = 0, index;
    json_t *word;
    json_array_foreach (json_object_get(rule, key), index, word)
        weight += 1 + json_string_length(word) / LONG_WORD;
    return weight > 0 ? (double)weight : 1;
}

static bool too_many_permissions(const json_t *rules)
{
    double total = 0;
    size_t index;
    json_t *rule;
    json_array_foreach (rules, index, rule)
        total += weight_of(rule, "verbs") * weight_of(rule, "apiGroups") *
                 weight_of(rule, "resources") * weight_of(rule, "resourceNames") *
                 weight_of(rule, "nonResourceURLs");
    return total > MAX_PERMISSIONS;
}

static void add_field(struct buffer *out, const char *label, const char *text)
{
    buffer_printf(out, "%s:[", label);
    quote_text(out, text);
    buffer_add(out, "], ");
}

/* Adds to `missing`, under a description of what the access is to, the verbs that are not held. */
static void try_verbs(json_t *missing, const json_t *held, const json_t *rule,
                      struct access *access, const char *target)
{
    json_t *verb;
    size_t index;
    json_array_foreach (json_object_get(rule, "verbs"), index, verb) {
        access->verb = json_string_value(verb);
        if (!rules_allow(held, access))
            json_array_append(value_ensure(missing, target, json_array), verb);
    }
}

static void try_resource(json_t *missing, const json_t *held, const json_t *rule, const char *group,
                         const char *resource)
{
    size_t length = strcspn(resource, "/");
    bool has_subresource = resource[length] != '\0' && resource[length + 1] != '\0';
    char *parent = has_subresource ? xstrndup(resource, length) : xstrdup(resource);
    struct access access = {.group = group,
                            .resource = parent,
                            .subresource = has_subresource ? resource + length + 1 : ""};
    const json_t *names = json_object_get(rule, "resourceNames");
    for (size_t i = 0; i == 0 || i < json_array_size(names); i++) {
        struct buffer target = {0};
        access.name = json_string_value(json_array_get(names, i));
        add_field(&target, "APIGroups", group);
        add_field(&target, "Resources", resource);
        if (access.name != NULL)
            add_field(&target, "ResourceNames", access.name);
        try_verbs(missing, held, rule, &access, target.data);
        buffer_free(&target);
    }
    free(parent);
}

static void try_rule(json_t *missing, const json_t *held, const json_t *rule)
{
    json_t *group, *resource, *path;
    size_t i, j;
    json_array_foreach (json_object_get(rule, "apiGroups"), i, group)
        json_array_foreach (json_object_get(rule, "resources"), j, resource)
            try_resource(missing, held, rule, json_string_value(group),
                         json_string_value(resource));
    json_array_foreach (json_object_get(rule, "nonResourceURLs"), i, path) {
        struct buffer target = {0};
        struct access access = {.path = json_string_value(path)};
        add_field(&target, "NonResourceURLs", access.path);
        try_verbs(missing, held, rule, &access, target.data);
        buffer_free(&target);
    }
}

static void add_line(struct map *lines, const char *target, const json_t *verbs)
{
    struct buffer line = {0};
    buffer_printf(&line, "\n{%sVerbs:", target);
    quote_texts(&line, verbs);
    buffer_add(&line, "}");
    map_slot(lines, line.data);
    buffer_free(&line);
}

/* Appends sorted lines: one for each resource, and one for each verb on a non-resource URL. */
static void describe_missing(struct buffer *out, json_t *missing)
{
    struct map lines = {0};
    const char *target;
    json_t *verbs;
    json_object_foreach (missing, target, verbs) {
        if (text_after(target, "NonResourceURLs") == NULL) {
            add_line(&lines, target, verbs);
            continue;
        }
        for (size_t i = 0; i < json_array_size(verbs); i++) {
            json_t *one = json_pack("[O]", json_array_get(verbs, i));
            add_line(&lines, target, one);
            json_decref(one);
        }
    }
    for (const struct slot *line = map_seek(&lines, ""); line != NULL; line = line->next[0])
        buffer_add(out, line->key);
    map_clear(&lines, NULL);
}

static const json_t *writer_of(const struct write *write)
{
    return request_of(write->call)->user.info;
}

static struct subject subject_of(const struct write *write)
{
    return resource_subject(write->resource, write->name);
}

static json_t *refuse_missing(const struct write *write, json_t *missing, const json_t *dangling)
{
    const json_t *user = writer_of(write);
    struct buffer text = {0};
    buffer_add(&text, "user ");
    quote_text(&text, value_text(user, "username"));
    buffer_add(&text, " (groups=");
    quote_texts(&text, json_object_get(user, "groups"));
    buffer_add(&text, ") is attempting to grant RBAC permissions not currently held:");
    describe_missing(&text, missing);
    if (json_array_size(dangling) > 0) {
        buffer_add(&text, "; resolution errors: [");
        describe_dangling(&text, dangling, write->resource->kind->plural);
        buffer_add(&text, "]");
    }
    json_t *status = status_forbidden(subject_of(write), "%s", text.data);
    buffer_free(&text);
    return status;
}

static json_t *check_held(const struct write *write, const json_t *rules)
{
    if (too_many_permissions(rules))
        return status_forbidden(subject_of(write),
                                "the rules stand for more than %d permissions, which is more than "
                                "Raceway checks for escalation",
                                MAX_PERMISSIONS);
    struct user_rules held =
        holdings_of(write->cluster->rbac, NULL, writer_of(write), write->namespace);
    json_t *missing = json_object();
    for (size_t i = 0; i < json_array_size(rules); i++)
        try_rule(missing, held.rules, json_array_get(rules, i));
    json_t *status =
        json_object_size(missing) > 0 ? refuse_missing(write, missing, held.dangling) : NULL;
    json_decref(missing);
    holdings_free(&held);
    return status;
}

/* Whoever collects garbage must be able to change owners and finalizers on any role. */
static bool changes_only_bookkeeping(const struct write *write)
{
    if (write->old == NULL)
        return false;
    const char *const *paths = WORDS("rules", "aggregationRule", "subjects", "roleRef",
                                     "metadata.labels", "metadata.annotations");
    for (; *paths != NULL; paths++)
        if (!values_match(value_at(write->old, *paths), value_at(write->object, *paths)))
            return false;
    return true;
}

static bool is_exempt(const struct write *write)
{
    return user_is_master(writer_of(write)) || changes_only_bookkeeping(write);
}

static bool aggregates(const json_t *role)
{
    return json_array_size(value_at(role, "aggregationRule.clusterRoleSelectors")) > 0;
}

static bool holds_everything(const struct write *write)
{
    struct user_rules held = holdings_of(write->cluster->rbac, NULL, writer_of(write), "");
    struct access resources = {.verb = "*", .group = "*", .resource = "*", .subresource = ""};
    bool holds = rules_allow(held.rules, &resources) &&
                 rules_allow(held.rules, &(struct access){.verb = "*", .path = "*"});
    holdings_free(&held);
    return holds;
}

json_t *escalation_check_role(const struct write *write)
{
    if (is_exempt(write))
        return NULL;
    struct access escalate = {.verb = "escalate",
                              .namespace = write->namespace,
                              .group = RBAC_GROUP,
                              .resource = write->resource->kind->plural,
                              .subresource = "",
                              .name = request_of(write->call)->name};
    if (authorizer_allows(write->call, writer_of(write), &escalate))
        return NULL;
    json_t *status = check_held(write, json_object_get(write->object, "rules"));
    if (status == NULL && (aggregates(write->object) || aggregates(write->old)) &&
        !holds_everything(write))
        return status_forbidden(subject_of(write),
                                "must have cluster-admin privileges to use the aggregationRule");
    return status;
}

/* These checks come before validation, so the real server reports a broken roleRef as it happens to
 * trip over it. */
static json_t *refuse_broken_reference(const struct write *write, const char *kind,
                                       const char *name)
{
    struct buffer quoted = {0};
    json_t *status = NULL, *problems = name_problems(NAME_PATH_SEGMENT, name);
    bool known = text_is(kind, "Role") || text_is(kind, "ClusterRole");
    quote_text(&quoted, known ? name : kind);
    if (!known)
        status = status_new(500, NULL, "unsupported role reference kind: %s", quoted.data);
    else if (text_is(kind, "Role") && write->namespace[0] == '\0')
        status = status_bad_request("Namespace parameter required.");
    else if (name[0] == '\0')
        status = status_bad_request("Name parameter required.");
    else if (problems != NULL)
        status = status_bad_request("Name parameter invalid: %s: %s", quoted.data,
                                    json_string_value(json_array_get(problems, 0)));
    json_decref(problems);
    buffer_free(&quoted);
    return status;
}

json_t *escalation_check_binding(const struct write *write)
{
    if (is_exempt(write))
        return NULL;
    const json_t *role_ref = json_object_get(write->object, "roleRef");
    const char *kind = value_text_or(role_ref, "kind", "");
    struct access bind = {.verb = "bind",
                          .namespace = write->namespace,
                          .group = value_text(role_ref, "apiGroup"),
                          .resource = text_is(kind, "Role") ? "roles" : "clusterroles",
                          .subresource = "",
                          .name = value_text_or(role_ref, "name", "")};
    if (authorizer_allows(write->call, writer_of(write), &bind))
        return NULL;
    json_t *status = refuse_broken_reference(write, kind, bind.name);
    if (status != NULL)
        return status;
    const json_t *role = grants_role(write->cluster->rbac, NULL, write->namespace, role_ref);
    /* The real message does name the binding's resource. */
    if (role == NULL)
        return status_not_found(resource_subject(write->resource, bind.name));
    return check_held(write, json_object_get(role, "rules"));
}
