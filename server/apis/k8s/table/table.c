#include "apis/k8s/table/table.h"

#include "base/alloc.h"

bool presentation_negotiate(struct presentation *presentation, UNUSED const char *accept)
{
    presentation->form = PRESENT_OBJECT;
    return true;
}

json_t *present_object(UNUSED const struct presentation *presentation, json_t *object)
{
    return json_incref(object);
}

json_t *present_list(UNUSED const struct presentation *presentation, json_t *metadata,
                     json_t *items)
{
    return json_pack("{sOsO}", "metadata", metadata, "items", items);
}
