#include "core/api.h"

#include "base/value.h"

const char *const api_finding_levels[] = {"note", "warning", "breach", NULL};

json_t *api_new_finding(const char *id, enum finding_level level, const char *object,
                        const char *message)
{
    return json_pack("{ss ss so so}", "id", id, "level", api_finding_levels[level], "object",
                     value_from_bytes(object), "message", value_from_bytes(message));
}

void api_add_finding(json_t *findings, const char *id, enum finding_level level, const char *object,
                     const char *message)
{
    json_array_append_new(findings, api_new_finding(id, level, object, message));
}
