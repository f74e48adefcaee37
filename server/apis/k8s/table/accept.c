/* Choosing a presentation from the Accept header. */
#include "apis/k8s/protobuf/protobuf.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/syntax.h"
#include "apis/k8s/status.h"
#include "apis/k8s/table/table.h"
#include "base/text.h"

struct offer {
    const char *as, *group, *version;
    double quality;
    bool protobuf;
};

static const char *const form_names[] = {
    [PRESENT_TABLE] = "Table",
    [PRESENT_METADATA] = "PartialObjectMetadata",
    [PRESENT_METADATA_LIST] = "PartialObjectMetadataList",
};

/* Cuts up the text of one media range. Its quality is 0 unless it takes JSON or protobuf. */
static struct offer read_offer(char *text)
{
    const char *type = strtok_r(text, "; ", &text);
    bool json = media_type_is(type, "application/json") || media_type_is(type, "application/*") ||
                media_type_is(type, "*/*");
    bool protobuf = media_type_is(type, PROTOBUF_MEDIA_TYPE);
    struct offer offer = {.quality = json || protobuf, .protobuf = protobuf};
    for (const char *parameter;
         offer.quality > 0 && (parameter = strtok_r(NULL, "; ", &text)) != NULL;) {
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

static bool take_offer(struct presentation *presentation, struct offer offer, bool custom)
{
    if (offer.protobuf &&
        (offer.as == NULL ? custom : text_is(offer.as, "Table") || !text_is(offer.version, "v1")))
        return false;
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

bool presentation_negotiate(struct presentation *presentation, const char *accept, bool custom)
{
    presentation->protobuf = false;
    presentation->form = PRESENT_OBJECT;
    if (accept == NULL || *accept == '\0' || text_is(accept, "application/json"))
        return true;
    char *copy = xstrdup(accept), *rest = copy;
    double best = 0;
    for (char *range; (range = strsep(&rest, ",")) != NULL;) {
        struct offer offer = read_offer(range);
        if (offer.quality > best && take_offer(presentation, offer, custom)) {
            best = offer.quality;
            presentation->protobuf = offer.protobuf;
        }
    }
    free(copy);
    return best > 0;
}

json_t *presentation_refusal(const struct presentation *presentation, bool list)
{
    const char *include = presentation->include_object;
    if (presentation->form == PRESENT_TABLE && include != NULL && *include != '\0' &&
        !text_is(include, "Metadata") && !text_is(include, "Object") && !text_is(include, "None"))
        return status_bad_request("Unable to convert to Table as requested: includeObject: Invalid "
                                  "value: \"%s\": must be 'Metadata', 'Object', 'None', or empty",
                                  include);
    if (presentation->form != (list ? PRESENT_METADATA : PRESENT_METADATA_LIST))
        return NULL;
    struct buffer type = {0};
    go_add_internal_type(&type, presentation->api_version, presentation->kind);
    json_t *refusal =
        status_new(406, "NotAcceptable", "you requested %s, but the requested object is %s (*%s%s)",
                   form_names[presentation->form], list ? "a list" : "not a list", type.data,
                   list ? "List" : "");
    buffer_free(&type);
    return refusal;
}
