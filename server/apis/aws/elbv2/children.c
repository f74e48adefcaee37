#include "apis/aws/elbv2/children.h"

const char *children_prefix(const char *parent, struct prefix *prefix)
{
    memcpy(stpcpy(prefix->text, parent), "/", sizeof("/"));
    return prefix->text;
}

struct scan children_scan(struct view *view, const struct collection *collection,
                          const char *parent, struct prefix *prefix)
{
    return view_scan(view, collection, children_prefix(parent, prefix));
}

json_t *children_first(const struct call *call, struct view *view, const char *kind,
                       const char *parent)
{
    struct prefix prefix;
    struct scan scan = children_scan(view, aws_collection(call, kind), parent, &prefix);
    json_t *first = NULL;
    /* On to the end, so that which lags count the call does not hang on the order of names. */
    while (scan_next(&scan) && (view != NULL || first == NULL))
        first = first != NULL ? first : scan.record->value;
    return first;
}

void children_delete(const struct call *call, const char *kind, const char *parent)
{
    struct collection *collection = aws_collection(call, kind);
    struct prefix prefix;
    for (struct scan scan = children_scan(NULL, collection, parent, &prefix); scan_next(&scan);)
        store_delete(collection, scan.name);
}
