#include "core/api.h"

#include "base/value.h"

void finding_add(json_t *findings, const char *id, enum finding_level level, const char *object,
                 const char *message)
{
    static const char *const levels[] = {"note", "warning", "breach"};
    json_array_append_new(findings, json_pack("{ss ss so so}", "id", id, "level", levels[level],
                                              "object", value_from_bytes(object), "message",
                                              value_from_bytes(message)));
}
