#include "report/checker_text.h"

#include "base/text.h"
#include "base/value.h"
#include "core/api.h"
#include "report/finding_text.h"

/* Several checks may show the same mistake of a plan. Returns how many different ones there are. */
static size_t write_findings(const struct colour_writer *out, json_t *findings,
                             enum finding_level level)
{
    json_t *seen = json_object();
    ITEM_EACH (finding, findings) {
        char *key = xasprintf("%s %s %s", value_text(finding, "id"),
                              value_text_or(finding, "plan", ""), value_text(finding, "message"));
        if (text_is(value_text(finding, "level"), api_finding_levels[level]) &&
            value_count(seen, key, 1) == 1) {
            finding_write(out, finding);
            colour_add_line(out, COLOUR_FAINT, "  to see it again: %s",
                            value_text(finding, "replay"));
        }
        free(key);
    }
    size_t count = json_object_size(seen);
    json_decref(seen);
    return count;
}

void checker_write(json_t *verdict, const struct colour_writer *out)
{
    json_t *findings = json_object_get(verdict, "findings");
    size_t breaches = write_findings(out, findings, FINDING_BREACH);
    size_t warnings = write_findings(out, findings, FINDING_WARNING);
    ITEM_EACH (note, json_object_get(verdict, "notes"))
        colour_add_line(out, COLOUR_NONE, "note: %s", value_text(note, "message"));
    ITEM_EACH (error, json_object_get(verdict, "errors"))
        colour_add_line(out, COLOUR_BAD, "error: %s", json_string_value(error));
    ITEM_EACH (left, json_object_get(verdict, "not_removed"))
        colour_add_line(out, COLOUR_BAD, "not removed: %s", json_string_value(left));
    json_int_t checks = value_integer(verdict, "checks"), calls = value_integer(verdict, "calls");
    colour_add_line(
        out, value_is_true(verdict, "passed") ? COLOUR_GOOD : COLOUR_NONE,
        "%lld check%s and %lld request%s found %zu breach%s of a MUST and %zu warning%s", checks,
        checks == 1 ? "" : "s", calls, calls == 1 ? "" : "s", breaches, breaches == 1 ? "" : "es",
        warnings, warnings == 1 ? "" : "s");
}
