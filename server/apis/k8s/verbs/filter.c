#include "apis/k8s/verbs/filter.h"

#include <inttypes.h>
#include <sys/param.h>

#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/versions.h"
#include "base/read.h"
#include "base/text.h"

#define MATCH "resourceVersionMatch"

static void check_watch_options(const struct request *request, json_t *causes)
{
    const char *match = request_option(request, MATCH);
    bool sends = json_object_get(request->query, "sendInitialEvents") != NULL;
    if (sends && !text_is(match, "NotOlderThan"))
        cause_forbidden(causes, "sendInitialEvents requires setting " MATCH " to NotOlderThan",
                        MATCH);
    if (*match != '\0' && !sends)
        cause_forbidden(
            causes, MATCH " is forbidden for watch unless sendInitialEvents is provided", MATCH);
    if (*match != '\0' && !text_is(match, "NotOlderThan"))
        cause_unsupported(causes, match, WORDS("NotOlderThan"), MATCH);
}

static void check_list_options(const struct request *request, json_t *causes)
{
    const char *match = request_option(request, MATCH);
    const char *version = request_option(request, "resourceVersion");
    if (*match != '\0' && *version == '\0')
        cause_forbidden(causes, MATCH " is forbidden unless resourceVersion is provided", MATCH);
    if (*match != '\0' && *request_option(request, "continue") != '\0')
        cause_forbidden(causes, MATCH " is forbidden when continue is provided", MATCH);
    if (*match != '\0' && !text_is(match, "Exact") && !text_is(match, "NotOlderThan"))
        cause_unsupported(causes, match, WORDS("Exact", "NotOlderThan", ""), MATCH);
    if (text_is(match, "Exact") && text_is(version, "0"))
        cause_forbidden(causes, MATCH " \"exact\" is forbidden for resourceVersion \"0\"", MATCH);
    if (json_object_get(request->query, "sendInitialEvents") != NULL)
        cause_forbidden(causes, "sendInitialEvents is forbidden for list", "sendInitialEvents");
}

static json_t *check_options(const struct request *request)
{
    for (const char *const *name = WORDS("limit", "timeoutSeconds"); *name != NULL; name++) {
        const char *text = value_text_or(request->query, *name, "0");
        int64_t number;
        if (!text_to_integer(text, &number))
            return status_bad_request("strconv.ParseInt: parsing \"%s\": invalid syntax", text);
    }
    json_t *causes = json_array();
    if (text_is(request->verb, "watch"))
        check_watch_options(request, causes);
    else
        check_list_options(request, causes);
    return status_invalid((struct subject){"meta.k8s.io", "ListOptions"}, causes);
}

/* The path in an object that a field selector's key stands for, or NULL. */
static const char *field_path(const struct kind *kind, const char *key)
{
    if (text_is(key, "metadata.name") || text_is(key, "metadata.namespace"))
        return key;
    for (const char *const *field = kind->selectable_fields; field && *field; field++) {
        const char *rest = text_after(*field, key);
        if (text_is(*field, "*") || text_is(rest, ""))
            return key;
        if (rest != NULL && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

static char *resolve_fields(const struct resource *resource, json_t *requirements)
{
    size_t index;
    json_t *requirement;
    json_array_foreach (requirements, index, requirement) {
        const char *key = value_text(requirement, "key"), *path = field_path(resource->kind, key);
        if (path != NULL)
            json_object_set_new(requirement, "key", json_string(path));
        else if (resource->kind->selectable_fields != NULL)
            return xasprintf("field label not supported: %s", key);
        else
            return xasprintf("\"%s\" is not a known field selector: only \"metadata.name\", "
                             "\"metadata.namespace\"",
                             key);
    }
    return NULL;
}

json_t *filter_read(struct filter *filter, const struct call *call)
{
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    const char *namespace = request->names_namespace ? request->namespace : "";
    *filter = (struct filter){resource, .prefix = address_of(namespace, "")};
    if (*request->name != '\0' && (request->names_namespace || !resource->kind->namespaced))
        filter->only = address_of(namespace, request->name);
    if (request->query == NULL)
        return NULL;

    const char *labels = request_option(request, "labelSelector");
    const char *fields = request_option(request, "fieldSelector");
    char *problem = NULL;
    if (*labels != '\0')
        problem = selector_parse_labels(labels, filter->labels = json_array());
    if (problem == NULL && *fields != '\0')
        problem = selector_parse_fields(fields, filter->fields = json_array());
    if (problem == NULL)
        problem = resolve_fields(resource, filter->fields);
    json_t *refusal = problem != NULL ? status_bad_request("%s", problem) : check_options(request);
    free(problem);
    return refusal;
}

void filter_free(struct filter *filter)
{
    json_decref(filter->labels);
    json_decref(filter->fields);
    free(filter->prefix);
    free(filter->only);
}

/* A custom resource's field may have a default that only a read shows. */
static bool has_fields(const struct filter *filter, json_t *object)
{
    json_t *shown = filter->resource->definition != NULL
                        ? resource_convert(filter->resource, object)
                        : json_incref(object);
    bool holds = selector_admits_fields(filter->fields, shown);
    json_decref(shown);
    return holds;
}

bool filter_admits(const struct filter *filter, json_t *object)
{
    return (filter->labels == NULL ||
            selector_admits_labels(filter->labels, object_meta(object, "labels"))) &&
           (filter->fields == NULL || has_fields(filter, object));
}

static void offer(const struct filter *filter, const struct record *record,
                  struct selection *selection)
{
    if (record == NULL || !filter_admits(filter, record->value))
        return;
    selection->is_cut = selection->limit > 0 && selection->count == selection->limit;
    if (selection->is_cut)
        return;
    if (selection->count == selection->capacity) {
        selection->capacity = selection->capacity * 2 + 16;
        selection->records =
            xrealloc(selection->records, selection->capacity * sizeof(struct record *));
    }
    selection->records[selection->count++] = record;
}

void filter_select(const struct filter *filter, struct view *view,
                   const struct collection *collection, const char *after,
                   struct selection *selection)
{
    selection->count = 0;
    selection->is_cut = false;
    if (filter->only != NULL) {
        offer(filter, view_get(view, collection, filter->only), selection);
        return;
    }
    struct scan scan = view_scan_after(view, collection, filter->prefix, after);
    while (!selection->is_cut && scan_next(&scan))
        offer(filter, scan.record, selection);
}

uint64_t filter_select_consistent(const struct filter *filter, struct view *view,
                                  const struct collection *collection, struct selection *selection)
{
    filter_select(filter, view, collection, "", selection);
    if (view->oldest_hidden == 0)
        return collection->store->revision;
    struct view past = {.as_of = MAX(view->oldest_hidden - 1, collection->forgotten)};
    filter_select(filter, &past, collection, "", selection);
    return past.as_of;
}

json_t *read_version_option(const struct call *call, uint64_t *revision)
{
    const char *text = request_option(request_of(call), "resourceVersion");
    bool is_list = text_is(request_of(call)->verb, "list");
    uint64_t current = call->world->store.revision;
    if (!version_parse(text, revision))
        return status_new(is_list ? 400 : 500, is_list ? "BadRequest" : NULL,
                          "%sresourceVersion: Invalid value: \"%s\": strconv.ParseUint: parsing "
                          "\"%s\": invalid syntax",
                          is_list ? "invalid resource version: " : "", text, text);
    if (*revision <= current)
        return NULL;
    json_t *status = status_new(
        504, "Timeout", "Timeout: Too large resource version: %" PRIu64 ", current: %" PRIu64,
        *revision, current);
    json_array_append_new(status_causes(status),
                          json_pack("{ss ss}", "reason", "ResourceVersionTooLarge", "message",
                                    "Too large resource version"));
    return status_retry_soon(status);
}
