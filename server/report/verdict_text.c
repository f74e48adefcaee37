#include "base/text.h"
#include "base/value.h"
#include "faults/matcher.h"
#include "report/colour.h"
#include "report/finding_text.h"
#include "report/verdict.h"
#include "report/words.h"

enum {
    MAX_FINDINGS_SHOWN = 30,
    MAX_CAUSES_SHOWN = 5,
    MAX_HELD_SHOWN = 5,
};

static const char *plural(json_int_t count)
{
    return count == 1 ? "" : "s";
}

/* " on NAME" as two parts, both empty for a call with neither an object nor a path. */
#define ON_OBJECT(call) *object_of(call) != '\0' ? " on " : "", object_of(call)

static const char *object_of(json_t *call)
{
    return value_text_or(call, "path", value_text(call, "object"));
}

static void write_call(const struct colour_writer *out, const char *lead, json_t *call)
{
    struct buffer outcome = {0};
    if (value_text(call, "reason") != NULL)
        buffer_printf(&outcome, " %s", value_text(call, "reason"));
    if (value_integer(call, "status") > 0)
        buffer_printf(&outcome, " -> %" JSON_INTEGER_FORMAT, value_integer(call, "status"));
    if (value_text(call, "error") != NULL)
        buffer_printf(&outcome, " %s", value_text(call, "error"));
    if (value_is_true(call, "lost"))
        buffer_printf(&outcome, " (connection %s)",
                      value_is_true(call, "closed") ? "closed" : "reset");
    colour_add_line(out, COLOUR_NONE, "  %s%s%s%s%s", lead, value_text(call, "call"),
                    ON_OBJECT(call), buffer_text(&outcome));
    buffer_free(&outcome);
}

static void write_past(const struct colour_writer *out, json_t *wait)
{
    if (value_is_true(wait, "already_happened"))
        colour_add_line(
            out, COLOUR_NONE,
            "  that call had already happened before the wait began; add `past: true` to `until` "
            "to count it");
    else if (json_object_get(wait, "already_happened") != NULL)
        colour_add_line(out, COLOUR_NONE, "  no such call came, before the wait or during it");
}

static void write_held(const struct colour_writer *out, json_t *verdict)
{
    json_t *held = json_object_get(verdict, "held");
    size_t shown = 0;
    for (json_t *call; shown < MAX_HELD_SHOWN && (call = json_array_get(held, shown)); shown++) {
        json_t *wait = json_object_get(call, "waiting");
        colour_add_line(out, COLOUR_NONE, "%s%s%s was still held by rule %s, waiting for %s",
                        value_text(call, "call"), ON_OBJECT(call), value_text(wait, "rule"),
                        value_text(wait, "for"));
        write_past(out, wait);
    }
    json_int_t others = value_integer(verdict, "released_at_end") - (json_int_t)shown;
    if (others > 0)
        colour_add_line(out, COLOUR_NONE,
                        "%" JSON_INTEGER_FORMAT " %scall%s still waiting at the end", others,
                        shown > 0 ? "more " : "", others == 1 ? " was" : "s were");
}

static void write_unfired(const struct colour_writer *out, json_t *fault, json_int_t calls)
{
    json_t *closest = json_object_get(fault, "closest");
    struct buffer operations = {0};
    globs_describe(json_object_get(fault, "match"), &operations);
    if (calls == 0)
        colour_add_line(out, COLOUR_NONE, "  no call reached Raceway");
    else if (json_array_size(closest) == 0)
        colour_add_line(out, COLOUR_NONE, "  the client never called %s", buffer_text(&operations));
    ITEM_EACH (call, closest)
        write_call(out, "closest: ", call);
    buffer_free(&operations);
}

static void write_fault(const struct colour_writer *out, json_t *fault, json_int_t all_calls)
{
    const char *name = value_text(fault, "name"), *action = value_text(fault, "action");
    json_int_t fired = value_integer(fault, "fired"),
               expired = value_integer(fault, "limits_expired");
    json_t *calls = json_object_get(fault, "calls"), *waited = json_object_get(fault, "waited");
    if (fired > 0) {
        colour_add_line(out, COLOUR_FAULT, "fault %s (%s) fired %" JSON_INTEGER_FORMAT " time%s",
                        name, action, fired, plural(fired));
        for (size_t i = 0; i < json_array_size(calls); i++)
            write_call(out, "", json_array_get(calls, i));
        if ((size_t)fired > json_array_size(calls))
            colour_add_line(out, COLOUR_NONE, "  and %zu more",
                            (size_t)fired - json_array_size(calls));
    } else if (value_is_true(fault, "optional")) {
        colour_add_line(out, COLOUR_NONE, "fault %s (%s) did not fire, and is optional", name,
                        action);
    } else {
        colour_add_line(out, COLOUR_BAD, "FAILED: fault %s (%s) never fired", name, action);
        write_unfired(out, fault, all_calls);
    }
    if (expired > 0)
        colour_add_line(out, COLOUR_NONE,
                        "  its limit ran out %" JSON_INTEGER_FORMAT " time%s, waiting for %s",
                        expired, plural(expired), value_text(waited, "for"));
    write_past(out, waited);
}

static void write_expectations(const struct colour_writer *out, json_t *expectations)
{
    size_t index, held = 0;
    json_t *expectation;
    json_array_foreach (expectations, index, expectation) {
        json_t *failures = json_object_get(expectation, "failures");
        if (value_is_true(expectation, "passed"))
            held++;
        else if (value_integer(expectation, "line") == 0)
            colour_add_line(out, COLOUR_BAD, "FAILED: expectation: %s",
                            value_text(expectation, "description"));
        else
            colour_add_line(out, COLOUR_BAD,
                            "FAILED: expectation at line %" JSON_INTEGER_FORMAT "%s: %s",
                            value_integer(expectation, "line"),
                            value_is_true(expectation, "before_reset") ? ", before a reset" : "",
                            value_text(expectation, "description"));
        for (size_t i = 0; i < json_array_size(failures); i++)
            colour_add_line(out, COLOUR_NONE, "  %s",
                            json_string_value(json_array_get(failures, i)));
    }
    if (index > 0)
        colour_add_line(out, held == index ? COLOUR_GOOD : COLOUR_NONE,
                        "%zu of %zu expectation%s held", held, index, plural((json_int_t)index));
}

static void write_findings(const struct colour_writer *out, json_t *findings)
{
    size_t index, shown = 0;
    json_t *finding;
    for (int level = FINDING_BREACH; level >= FINDING_NOTE; level--)
        json_array_foreach (findings, index, finding)
            if (text_is(value_text(finding, "level"), api_finding_levels[level]) &&
                shown++ < MAX_FINDINGS_SHOWN)
                finding_write(out, finding);
    if (shown > MAX_FINDINGS_SHOWN)
        colour_add_line(out, COLOUR_NONE, "and %zu more findings; --report has them all",
                        shown - MAX_FINDINGS_SHOWN);
}

static void write_notes(const struct colour_writer *out, json_t *notes)
{
    ITEM_EACH (note, notes) {
        const char *message = value_text(note, "message");
        json_int_t count = value_integer(note, "count");
        if (count == 1)
            colour_add_line(out, COLOUR_NONE, "note: %s.", message);
        else
            colour_add_line(out, COLOUR_NONE, "note: %s (%" JSON_INTEGER_FORMAT " times).", message,
                            count);
    }
}

static void write_story(const struct colour_writer *out, json_t *story)
{
    for (size_t i = 0; i < json_array_size(story) && i < MAX_CAUSES_SHOWN; i++)
        colour_add_line(out, COLOUR_STRONG, "%s.", value_text(json_array_get(story, i), "text"));
}

static void write_command(const struct colour_writer *out, json_t *verdict)
{
    json_t *command = json_object_get(verdict, "command");
    if (value_is_true(command, "timed_out"))
        colour_add_line(out, COLOUR_BAD, "FAILED: the command timed out");
    else if (value_integer(command, "status") != 0)
        colour_add_line(out, COLOUR_BAD, "the command exited with status %" JSON_INTEGER_FORMAT,
                        value_integer(command, "status"));
    else if (command != NULL && value_is_true(verdict, "passed"))
        colour_add_line(out, COLOUR_GOOD, "the run passed");
}

static void write_fast_forward(const struct colour_writer *out, json_t *times)
{
    if (times == NULL)
        return;
    struct buffer text = {0};
    words_add_duration(&text, value_integer(times, "client_ms"));
    buffer_add(&text, " of the client's time took ");
    words_add_duration(&text, value_integer(times, "wall_ms"));
    if (value_text(times, "reason") != NULL) {
        buffer_add(&text, "; ");
        words_add_duration(&text, value_integer(times, "not_skipped_ms"));
        buffer_printf(&text, " could not be skipped, because %s", value_text(times, "reason"));
    }
    colour_add_line(out, COLOUR_NONE, "fast-forward: %s", buffer_text(&text));
    buffer_free(&text);
}

static void write_totals(const struct colour_writer *out, json_t *verdict)
{
    bool any_fired = false;
    ITEM_EACH (fault, json_object_get(verdict, "faults"))
        any_fired |= value_integer(fault, "fired") > 0;
    json_int_t calls = value_integer(verdict, "calls");
    colour_add_line(out, COLOUR_NONE,
                    "%" JSON_INTEGER_FORMAT " call%s, seed %" JSON_INTEGER_FORMAT ", %s%s", calls,
                    plural(calls), value_integer(verdict, "seed"),
                    any_fired ? "fingerprint " : "no fault fired",
                    any_fired ? value_text(verdict, "fingerprint") : "");
}

static void write_verdict(const struct colour_writer *out, json_t *verdict)
{
    size_t index;
    json_t *item;
    write_story(out, json_object_get(verdict, "story"));
    json_array_foreach (json_object_get(verdict, "faults"), index, item)
        write_fault(out, item, value_integer(verdict, "calls"));
    write_held(out, verdict);
    write_findings(out, json_object_get(verdict, "findings"));
    write_expectations(out, json_object_get(verdict, "expectations"));
    write_notes(out, json_object_get(verdict, "notes"));
    json_array_foreach (json_object_get(verdict, "hosts_refused"), index, item)
        colour_add_line(out, COLOUR_NONE,
                        "refused a connection to %s; to let it through, pass --allow-host %s",
                        json_string_value(item), json_string_value(item));
    if (value_integer(verdict, "journal_dropped") > 0)
        colour_add_line(out, COLOUR_NONE,
                        "the journal has dropped its first %" JSON_INTEGER_FORMAT " lines",
                        value_integer(verdict, "journal_dropped"));
    write_fast_forward(out, json_object_get(verdict, "fast_forward"));
    write_totals(out, verdict);
    write_command(out, verdict);
    if (value_text(verdict, "error") != NULL)
        colour_add_line(out, COLOUR_BAD, "ERROR: %s", value_text(verdict, "error"));
}

void verdict_write(json_t *verdict, struct buffer *out)
{
    write_verdict(&(struct colour_writer){out, false}, verdict);
}

void verdict_write_in_colour(json_t *verdict, struct buffer *out)
{
    write_verdict(&(struct colour_writer){out, true}, verdict);
}
