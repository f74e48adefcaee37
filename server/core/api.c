#include "core/api.h"

#include "base/value.h"

const char *const api_finding_levels[] = {"note", "warning", "breach", NULL};

void api_add_finding(json_t *findings, const char *id, enum finding_level level, const char *object,
                     const char *message)
{
    json_array_append_new(
        findings, json_pack("{ss ss so so}", "id", id, "level", api_finding_levels[level], "object",
                            value_from_bytes(object), "message", value_from_bytes(message)));
}
