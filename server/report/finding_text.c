#include "report/finding_text.h"

#include "base/text.h"
#include "base/value.h"
#include "core/api.h"

void finding_write(const struct colour_writer *out, json_t *finding)
{
    struct buffer source = {0};
    json_t *calls = json_object_get(finding, "calls");
    ITEM_EACH (seq, calls)
        buffer_printf(&source, "%s%" JSON_INTEGER_FORMAT,
                      seq_index > 0                ? " and "
                      : json_array_size(calls) > 1 ? " (calls "
                                                   : " (call ",
                      json_integer_value(seq));
    if (value_text(finding, "section") != NULL)
        buffer_printf(&source, "%ssection \"%s\"", source.length > 0 ? "; " : " (",
                      value_text(finding, "section"));
    const char *level = value_text(finding, "level");
    colour_add_line(
        out, text_is(level, api_finding_levels[FINDING_BREACH]) ? COLOUR_BAD : COLOUR_NONE,
        "%s %s on %s: %s%s%s", level, value_text(finding, "id"), value_text(finding, "object"),
        value_text(finding, "message"), buffer_text(&source), source.length > 0 ? ")" : "");
    buffer_free(&source);
}
