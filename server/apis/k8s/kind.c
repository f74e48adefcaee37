#include "apis/k8s/kind.h"

const char *const *verbs_of(const struct kind *kind, const struct subresource *subresource)
{
    static const char *const all[] = {
        "create", "delete", "deletecollection", "get", "list", "patch", "update", "watch", NULL};
    static const char *const of_parts[] = {"get", "patch", "update", NULL};
    static const char *const of_unstored[] = {"create", NULL};
    if (subresource != NULL)
        return subresource->verbs != NULL ? subresource->verbs : of_parts;
    return kind->answer != NULL ? of_unstored : kind->verbs != NULL ? kind->verbs : all;
}
