#include "apis/k8s/verbs/read.h"

#include <inttypes.h>

#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/verbs/filter.h"
#include "base/text.h"

/* Where a paged list stands. Its continue token holds all three. */
struct list_page {
    uint64_t revision;
    int64_t remaining; /* beyond `after`; known only for a list without selectors */
    struct buffer after;
};

json_t *verb_get(struct call *call)
{
    const struct request *request = request_of(call);
    uint64_t revision;
    json_t *refusal = request->query != NULL ? read_version_option(call, &revision) : NULL;
    if (refusal != NULL)
        return refusal;
    const struct record *record =
        view_get(&call->view, request->resource->collection, call->objects[0].name);
    if (record == NULL)
        return status_not_found(resource_subject(request->resource, request->name));
    reply_record(call, 200, record);
    return NULL;
}

/* Turns base64 into the form that needs no escaping in a URL, or back. */
static void swap_letters(char *text, const char *from, const char *to)
{
    for (; (text = strpbrk(text, from)) != NULL; text++)
        *text = to[strchr(from, *text) - from];
}

static json_t *write_token(const struct list_page *page, json_t *last)
{
    char *address = object_address(last);
    char *plain = xasprintf("%" PRIu64 " %" PRId64 " %s", page->revision, page->remaining, address);
    struct buffer text = {0};
    base64_encode(&text, plain, strlen(plain));
    swap_letters(text.data, "+/=", "-_.");
    json_t *token = json_string(text.data);
    buffer_free(&text);
    free(plain);
    free(address);
    return token;
}

static bool read_token(const char *token, struct list_page *page)
{
    char *text = xstrdup(token), *rest = NULL;
    swap_letters(text, "-_.", "+/=");
    if (base64_decode(&page->after, text) && page->after.length > 0) {
        page->revision = strtoull(page->after.data, &rest, 10);
        page->remaining = strtoll(rest, &rest, 10);
    }
    free(text);
    if (rest == NULL || *rest != ' ' || page->revision == 0 || page->remaining < 0)
        return false;
    buffer_drop_front(&page->after, (size_t)(rest + 1 - page->after.data));
    return true;
}

/* Sets the page's revision if the list is of a past one. */
static json_t *locate_page(const struct call *call, const struct selection *selection,
                           struct list_page *page)
{
    const struct request *request = request_of(call);
    const char *token = request_option(request, "continue");
    const char *match = request_option(request, "resourceVersionMatch");
    uint64_t asked;
    if (!version_parse(request_option(request, "resourceVersion"), &asked))
        return read_version_option(call, &asked);
    if (*token != '\0' && !read_token(token, page))
        return status_bad_request("invalid continue token: continue key is not valid");
    if (*token != '\0' && asked != 0)
        return status_bad_request("specifying resource version is not allowed when using continue");
    if (asked != 0 && (text_is(match, "Exact") || (*match == '\0' && selection->limit > 0)))
        page->revision = asked;
    if (page->revision == 0 || page->revision >= request->resource->collection->forgotten)
        return read_version_option(call, &asked);
    return status_for_reason(
        "Expired", (struct subject){0},
        *token == '\0' ? NULL
                       : "The provided continue parameter is too old to display a consistent list "
                         "result. You can start a new list without the continue parameter.");
}

static void select_page(struct call *call, const struct filter *filter, struct list_page *page,
                        struct selection *selection)
{
    const struct collection *collection = request_of(call)->resource->collection;
    struct view *view = &call->view;
    if (call->cached && page->revision == 0)
        selection->limit = 0;
    /* A list that has waited for a conversion webhook must find the same objects again. */
    if (page->revision == 0 && request_of(call)->listed_revision >= collection->forgotten)
        page->revision = request_of(call)->listed_revision;
    view->as_of = page->revision;
    if (page->revision == 0)
        page->revision = filter_select_consistent(filter, view, collection, selection);
    else
        filter_select(filter, view, collection, buffer_text(&page->after), selection);
    if (!selection->is_cut || filter->labels != NULL || filter->fields != NULL)
        return;
    /* Counted for the first page, and carried along from there. */
    struct view snapshot = {.as_of = page->revision};
    if (page->after.length == 0 && page->revision >= collection->revision)
        page->remaining = store_size(collection, filter->prefix);
    else if (page->after.length == 0)
        for (struct scan scan = view_scan(&snapshot, collection, filter->prefix); scan_next(&scan);)
            page->remaining++;
    page->remaining -= (int64_t)selection->count;
}

static void reply_page(struct call *call, const struct list_page *page,
                       const struct selection *selection)
{
    json_t *metadata = json_object();
    json_object_set_new_nocheck(metadata, "resourceVersion", version_new(page->revision));
    if (selection->is_cut)
        json_object_set_new(metadata, "continue",
                            write_token(page, selection->records[selection->count - 1]->value));
    else if (request_of(call)->resource->definition != NULL)
        json_object_set_new(metadata, "continue", json_string(""));
    if (selection->is_cut && page->remaining > 0)
        json_object_set_new(metadata, "remainingItemCount", json_integer(page->remaining));
    reply_list(call, metadata, selection->records, selection->count);
    json_decref(metadata);
}

json_t *verb_list(struct call *call)
{
    struct filter filter;
    struct list_page page = {0};
    int64_t limit = 0;
    text_to_integer(request_option(request_of(call), "limit"), &limit);
    struct selection selection = {.limit = limit > 0 ? (size_t)limit : 0};
    json_t *refusal = filter_read(&filter, call);
    if (refusal == NULL)
        refusal = locate_page(call, &selection, &page);
    if (refusal == NULL) {
        select_page(call, &filter, &page, &selection);
        request_of(call)->listed_revision = page.revision;
        refusal = conversion_fetch_records(call, selection.records, selection.count);
    }
    if (refusal == NULL)
        reply_page(call, &page, &selection);
    free(selection.records);
    buffer_free(&page.after);
    filter_free(&filter);
    return refusal;
}
