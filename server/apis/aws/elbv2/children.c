#include "apis/aws/elbv2/children.h"

const char *children_prefix(const char *parent, struct elbv2_prefix *prefix)
{
    memcpy(stpcpy(prefix->text, parent), "/", sizeof("/"));
    return prefix->text;
}

struct scan children_scan(struct view *view, const struct collection *collection,
                          const char *parent, struct elbv2_prefix *prefix)
{
    return view_scan(view, collection, children_prefix(parent, prefix));
}

json_t *children_first(const struct call *call, struct view *view, const char *kind,
                       const char *parent)
{
    struct elbv2_prefix prefix;
    return record_value(
        view_first(view, aws_collection(call, kind), children_prefix(parent, &prefix)));
}

bool children_are_referenced(struct call *call, const char *kind, const char *parent)
{
    struct view references = call_view_as(call, OBSERVER_REFERENCES);
    return children_first(call, &references, kind, parent) != NULL ||
           children_first(call, NULL, kind, parent) != NULL;
}

size_t children_count(const struct call *call, const char *kind, const char *parent)
{
    struct elbv2_prefix prefix;
    return (size_t)store_size(aws_collection(call, kind), children_prefix(parent, &prefix));
}

void children_fill_page(struct aws_page *page, const char *kind, const char *parent)
{
    struct elbv2_prefix prefix;
    for (struct scan scan = view_scan_after(&page->call->view, aws_collection(page->call, kind),
                                            children_prefix(parent, &prefix), page->after);
         scan_next(&scan) && aws_page_admit(page, scan.name);)
        json_array_append(page->items, scan.record->value);
}

void children_delete(const struct call *call, const char *kind, const char *parent)
{
    struct collection *collection = aws_collection(call, kind);
    struct elbv2_prefix prefix;
    for (struct scan scan = children_scan(NULL, collection, parent, &prefix); scan_next(&scan);)
        store_delete(collection, scan.name);
}

void children_remove(const struct call *call, const struct aws_kind *kind, const char *parent,
                     void (*remove)(const struct call *call, const struct elbv2_resource *child))
{
    struct collection *collection = aws_collection(call, kind->collection);
    struct elbv2_prefix prefix;
    for (struct scan scan = children_scan(NULL, collection, parent, &prefix); scan_next(&scan);) {
        struct elbv2_resource child;
        elbv2_in(collection, kind, scan.name, &child);
        remove(call, &child);
    }
}
