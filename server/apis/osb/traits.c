#include "apis/osb/traits.h"

#include "base/read.h"
#include "base/text.h"

#define OSB_FIELDS WORDS("ready", "last_operation.type", "last_operation.state")

static const struct kind_traits kinds[] = {
    {"osb.instances", "instance", OSB_FIELDS},
    {"osb.bindings", "binding", OSB_FIELDS},
    {0},
};

static const struct ignored_field ignored_fields[] = {
    {"osb.*", "@(operations|last_operation.!(state))"},
    {0},
};

static json_t *competing_write(const char *operation)
{
    if (!text_is_among(operation, WORDS("osb.update", "osb.deprovision", "osb.bind", "osb.unbind")))
        return NULL;
    return json_pack("{s{ss}}", "reply", "error", "ConcurrencyError");
}

const struct api_traits osb_traits = {
    .kinds = kinds,
    .ignored_fields = ignored_fields,
    .transient_error = API_ERROR_UNAVAILABLE,
    .competing_write = competing_write,
    .harmful_warnings = WORDS("osb.orphan"),
};
