#include "apis/k8s/patch/documents.h"

json_t *merge_patch(json_t *original, json_t *patch)
{
    if (!json_is_object(patch))
        return json_incref(patch);
    json_t *result = json_is_object(original) ? json_copy(original) : json_object(), *change;
    const char *key;
    json_object_foreach (patch, key, change) {
        if (json_is_null(change))
            json_object_del(result, key);
        else
            json_object_set_new_nocheck(result, key,
                                        merge_patch(json_object_get(original, key), change));
    }
    return result;
}
