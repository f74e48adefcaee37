/* SubjectAccessReview with its local and self forms, and SelfSubjectRulesReview. */
#include "apis/k8s/auth/reviews.h"
#include "apis/k8s/auth/users.h"
#include "apis/k8s/object.h"
#include "apis/k8s/rbac/authorizer.h"
#include "apis/k8s/request.h"
#include "apis/k8s/selector.h"
#include "base/text.h"

/* The real messages show the server's internal form of the attributes. */
static void blame_path_attributes(json_t *causes, const json_t *attributes, const char *detail)
{
    json_t *shown = json_pack("{ssss}", "Path", value_text_or(attributes, "path", ""), "Verb",
                              value_text_or(attributes, "verb", ""));
    cause_invalid(causes, shown, detail, "spec.nonResourceAttributes");
    json_decref(shown);
}

/* An operator that is not known is let through, since a newer server may know it. */
static void validate_requirement(json_t *causes, json_t *requirement, bool of_labels,
                                 const char *field)
{
    json_t *found = json_array();
    label_requirement_check(found, requirement, field);
    if (!of_labels && value_text_or(requirement, "key", "")[0] == '\0')
        cause_required(causes, "must be specified", "%s.key", field);
    ITEM_EACH (cause, found) {
        const char *part = value_text(cause, "field") + strlen(field);
        if (of_labels ? !text_is(part, ".operator") : text_is(part, ".values"))
            json_array_append(causes, cause);
    }
    json_decref(found);
}

static void validate_selector(json_t *causes, const json_t *attributes, const char *key)
{
    const json_t *selector = json_object_get(attributes, key);
    const char *raw = value_text(selector, "rawSelector");
    bool has_requirements = json_array_size(json_object_get(selector, "requirements")) > 0;
    if (raw != NULL && has_requirements)
        cause_invalid_text(causes, raw, "may not specified at the same time as requirements",
                           "spec.resourceAttributes.%s.rawSelector", key);
    if (selector != NULL && raw == NULL && !has_requirements) {
        char *detail = xasprintf("when spec.resourceAttributes.%s is specified, requirements or "
                                 "rawSelector is required",
                                 key);
        cause_required(causes, detail, "spec.resourceAttributes.%s.requirements", key);
        free(detail);
    }
    ITEM_EACH (requirement, json_object_get(selector, "requirements")) {
        char *field =
            xasprintf("spec.resourceAttributes.%s.requirements[%zu]", key, requirement_index);
        validate_requirement(causes, requirement, text_is(key, "labelSelector"), field);
        free(field);
    }
}

static void validate_spec(json_t *causes, const json_t *spec, bool names_user)
{
    const json_t *of_resource = json_object_get(spec, "resourceAttributes");
    const json_t *of_path = json_object_get(spec, "nonResourceAttributes");
    if (of_resource != NULL && of_path != NULL)
        blame_path_attributes(causes, of_path,
                              "cannot be specified in combination with resourceAttributes");
    if (of_resource == NULL && of_path == NULL)
        cause_invalid(
            causes, json_null(),
            "exactly one of nonResourceAttributes or resourceAttributes must be specified",
            "spec.resourceAttributes");
    if (names_user && value_text(spec, "user") == NULL &&
        json_array_size(json_object_get(spec, "groups")) == 0)
        cause_invalid_text(causes, "", "at least one of user or group must be specified",
                           "spec.user");
    validate_selector(causes, of_resource, "fieldSelector");
    validate_selector(causes, of_resource, "labelSelector");
}

static void validate_metadata(json_t *causes, json_t *metadata, bool local)
{
    const char *key;
    json_t *value;
    json_object_foreach (metadata, key, value) {
        if (json_is_null(value) || text_is(key, "managedFields") || text_is(key, "namespace"))
            continue;
        cause_invalid(causes, metadata,
                      local ? "must be empty except for namespace" : "must be empty", "metadata");
        return;
    }
}

static void validate_local(json_t *causes, const json_t *spec, const char *namespace)
{
    const json_t *of_resource = json_object_get(spec, "resourceAttributes");
    const json_t *of_path = json_object_get(spec, "nonResourceAttributes");
    const char *asked = value_text_or(of_resource, "namespace", "");
    if (of_resource != NULL && !text_is(asked, namespace))
        cause_invalid_text(causes, asked, "must match metadata.namespace",
                           "spec.resourceAttributes.namespace");
    if (of_path != NULL)
        blame_path_attributes(causes, of_path, "disallowed on this kind of request");
}

static struct access access_in(const json_t *spec)
{
    const json_t *asked = json_object_get(spec, "nonResourceAttributes");
    if (asked != NULL)
        return (struct access){.verb = value_text_or(asked, "verb", ""),
                               .path = value_text_or(asked, "path", "")};
    asked = json_object_get(spec, "resourceAttributes");
    return (struct access){.verb = value_text_or(asked, "verb", ""),
                           .namespace = value_text_or(asked, "namespace", ""),
                           .group = value_text_or(asked, "group", ""),
                           .resource = value_text_or(asked, "resource", ""),
                           .subresource = value_text_or(asked, "subresource", ""),
                           .name = value_text_or(asked, "name", "")};
}

/* RBAC ignores the selectors, but the reply tells of one that cannot be parsed. */
static void describe_unparsed(struct buffer *out, json_t *attributes, const char *key,
                              char *(*parse)(const char *text, json_t *requirements))
{
    json_t *requirements = json_array();
    char *problem =
        parse(value_text_or(value_member(attributes, key), "rawSelector", ""), requirements);
    if (problem != NULL)
        buffer_printf(out, "%sspec.resourceAttributes.%s ignored due to parse error",
                      out->length > 0 ? "; " : "", key);
    free(problem);
    json_decref(requirements);
}

static json_t *answer_access_review(struct call *call, json_t *review)
{
    const struct request *request = request_of(call);
    const struct kind *kind = request->resource->kind;
    const json_t *spec = json_object_get(review, "spec");
    bool names_user = kind != &self_access_review_kind;
    json_t *causes = json_array();
    validate_spec(causes, spec, names_user);
    validate_metadata(causes, object_metadata(review), kind->namespaced);
    if (kind->namespaced)
        validate_local(causes, spec, request->namespace);
    json_t *status = status_invalid((struct subject){.group = AUTHORIZATION_GROUP}, causes);
    if (status != NULL)
        return status;

    json_t *user = names_user ? json_pack("{sO*sO*}", "username", json_object_get(spec, "user"),
                                          "groups", json_object_get(spec, "groups"))
                              : json_incref(request->user.info);
    struct access access = access_in(spec);
    struct buffer reason = {0}, error = {0};
    json_t *attributes = value_member(spec, "resourceAttributes");
    describe_unparsed(&error, attributes, "fieldSelector", selector_parse_fields);
    describe_unparsed(&error, attributes, "labelSelector", selector_parse_labels);
    bool allowed = authorizer_explain(call, user, &access, &reason);
    json_object_set_new(review, "status",
                        json_pack("{sb ss* ss*}", "allowed", allowed, "reason", reason.data,
                                  "evaluationError", error.data));
    buffer_free(&error);
    buffer_free(&reason);
    json_decref(user);
    return NULL;
}

static json_t *rules_status(const struct user_rules *held)
{
    json_t *on_resources = json_array(), *on_paths = json_array(), *rule;
    size_t index;
    json_array_foreach (held->rules, index, rule)
        json_array_append(json_object_get(rule, "resources") != NULL ? on_resources : on_paths,
                          rule);
    struct buffer error = {0};
    if (json_array_size(held->dangling) > 0)
        describe_dangling(&error, held->dangling, NULL);
    json_t *status = json_pack("{sososbss*}", "resourceRules", on_resources, "nonResourceRules",
                               on_paths, "incomplete", false, "evaluationError", error.data);
    buffer_free(&error);
    return status;
}

static json_t *answer_rules_review(struct call *call, json_t *review)
{
    const char *namespace = value_text_at(review, "spec.namespace");
    if (namespace == NULL || namespace[0] == '\0')
        return status_bad_request("no namespace on request");
    struct view view = call_view_as(call, OBSERVER_AUTHORIZER);
    struct user_rules held =
        holdings_of(cluster_of(call)->rbac, &view, request_of(call)->user.info, namespace);
    json_object_set_new(review, "metadata", json_object());
    json_object_set_new(review, "spec", json_object());
    json_object_set_new(review, "status", rules_status(&held));
    holdings_free(&held);
    return NULL;
}

#define REVIEW(kind, resource, answer_)                                                            \
    .group = AUTHORIZATION_GROUP, .version = "v1", .name = (kind), .plural = (resource),           \
    .answer = (answer_)

const struct kind access_review_kind = {
    REVIEW("SubjectAccessReview", "subjectaccessreviews", answer_access_review),
};

const struct kind local_access_review_kind = {
    REVIEW("LocalSubjectAccessReview", "localsubjectaccessreviews", answer_access_review),
    .namespaced = true,
};

const struct kind self_access_review_kind = {
    REVIEW("SelfSubjectAccessReview", "selfsubjectaccessreviews", answer_access_review),
};

const struct kind self_rules_review_kind = {
    REVIEW("SelfSubjectRulesReview", "selfsubjectrulesreviews", answer_rules_review),
};
