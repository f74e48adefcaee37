/* Choosing a presentation from the Accept header. */
#include "apis/k8s/schema/syntax.h"
#include "apis/k8s/table/table.h"
#include "base/text.h"

struct offer {
    const char *as, *group, *version;
    double quality;
};

static const char *const form_names[] = {
    [PRESENT_TABLE] = "Table",
    [PRESENT_METADATA] = "PartialObjectMetadata",
    [PRESENT_METADATA_LIST] = "PartialObjectMetadataList",
};

/* Cuts up the text of one media range. Its quality is 0 unless it takes JSON. */
static struct offer read_offer(char *text)
{
    const char *type = strtok_r(text, "; ", &text);
    bool json = media_type_is(type, "application/json") || media_type_is(type, "application/*") ||
                media_type_is(type, "*/*");
    struct offer offer = {.quality = json};
    for (const char *parameter; json && (parameter = strtok_r(NULL, "; ", &text)) != NULL;) {
        if (text_after(parameter, "as=") != NULL)
            offer.as = parameter + 3;
        else if (text_after(parameter, "g=") != NULL)
            offer.group = parameter + 2;
        else if (text_after(parameter, "v=") != NULL)
            offer.version = parameter + 2;
        else if (text_after(parameter, "q=") != NULL)
            offer.quality = strtod(parameter + 2, NULL);
    }
    return offer;
}

static bool take_offer(struct presentation *presentation, struct offer offer)
{
    if (offer.as == NULL && offer.group == NULL && offer.version == NULL) {
        presentation->form = PRESENT_OBJECT;
        return true;
    }
    bool beta = text_is(offer.version, "v1beta1");
    if (!text_is(offer.group, "meta.k8s.io") || !(beta || text_is(offer.version, "v1")))
        return false;
    for (size_t form = 0; form < COUNT(form_names); form++) {
        if (text_is(offer.as, form_names[form])) {
            presentation->form = form;
            presentation->meta_version = beta ? "meta.k8s.io/v1beta1" : "meta.k8s.io/v1";
            return true;
        }
    }
    return false;
}

bool presentation_negotiate(struct presentation *presentation, const char *accept)
{
    presentation->form = PRESENT_OBJECT;
    if (accept == NULL || *accept == '\0' || text_is(accept, "application/json"))
        return true;
    char *copy = xstrdup(accept), *rest = copy;
    double best = 0;
    for (char *range; (range = strsep(&rest, ",")) != NULL;) {
        struct offer offer = read_offer(range);
        if (offer.quality > best && take_offer(presentation, offer))
            best = offer.quality;
    }
    free(copy);
    return best > 0;
}
