#include "apis/k8s/cel/libraries.h"

#include "apis/k8s/status.h"

const struct cel_library *const kubernetes_libraries[] = {
    &kubernetes_addresses, &kubernetes_formats,  &kubernetes_quantities,
    &kubernetes_urls,      &kubernetes_versions, NULL,
};

struct cel_value compared_as(const struct cel_call *call, int order)
{
    int sign = (order > 0) - (order < 0);
    return call->variant == 0 ? cel_int(sign) : cel_bool(sign == call->variant);
}

const char *quoted(struct cel_run *run, const char *text)
{
    struct buffer out = {0};
    quote_text(&out, text);
    return cel_finish_text(run, CEL_STRING, &out).text;
}

struct cel_value parsed_as(const struct cel_call *call, struct cel_value parsed)
{
    return call->variant ? cel_bool(parsed.kind != CEL_ERROR) : parsed;
}
