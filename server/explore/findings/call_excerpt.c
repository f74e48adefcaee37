#include "explore/findings/call_excerpt.h"

#include "base/text.h"

enum {
    CALLS_BEFORE = 5,
    CALLS_AFTER = 12,
    CALLS_OF_SECOND_RUN = 4,
};

/* A refusal before the fault, such as a look for an object that is yet to be made, is none of the
 * fault's doing. The last call of a command that fails shows how far it got. */
static bool matters(const struct evidence *run, const struct traced_call *call,
                    const struct fault *fault, const struct symbols *symbols)
{
    return (!traced_call_succeeded(call) && call->number > fault->call_number) ||
           (evidence_command_failed(run) && call == &run->calls[run->call_count - 1]) ||
           json_array_size(call->faults) > 0 ||
           value_has_text(fault->objects, symbols_of(symbols, call->subject)) ||
           (call->effect != EFFECT_READ &&
            text_is(call->operation, value_text(fault->rule, "match")));
}

static void add_line(json_t *lines, const struct traced_call *call, bool is_fault)
{
    const char *name = key_name(call->subject);
    struct buffer line = {0};
    buffer_printf(&line, "%4d  %s%s", (int)call->number, call->operation, *name != '\0' ? " " : "");
    text_add_printable(&line, name, false);
    if (call->status == 0)
        buffer_add(&line, ": no answer");
    else
        buffer_printf(&line, ": %d%s%s%s", call->status, *call->error != '\0' ? " " : "",
                      call->error, call->lost ? ", answer lost" : "");
    buffer_add(&line, is_fault ? "   <-- the fault" : "");
    json_array_append_new(lines, json_string(line.data));
    buffer_free(&line);
}

static void keep_last(json_t *lines, size_t count)
{
    while (json_array_size(lines) > count)
        json_array_remove(lines, 0);
}

static void add_second_run(json_t *lines, const struct evidence *run, const struct fault *fault,
                           const struct symbols *symbols)
{
    json_t *last = json_array();
    for (size_t i = run->call_count; i < run->second->call_count; i++) {
        if (matters(run->second, &run->second->calls[i], fault, symbols))
            add_line(last, &run->second->calls[i], false);
        keep_last(last, CALLS_OF_SECOND_RUN);
    }
    if (json_array_size(last) > 0)
        json_array_append_new(lines, json_string("The second run, with no fault:"));
    json_array_extend(lines, last);
    json_decref(last);
}

json_t *call_excerpt(const struct evidence *run, const struct fault *fault, const char *rule_name,
                     const struct symbols *symbols)
{
    json_t *lines = json_array();
    int since_fault = -1;
    CALL_EACH (call, run) {
        bool is_fault = value_has_text(call->faults, rule_name);
        if (!matters(run, call, fault, symbols))
            continue;
        if (since_fault < 0)
            keep_last(lines, CALLS_BEFORE + (fault->call_number == 0 ? CALLS_AFTER : 0));
        since_fault += is_fault || since_fault >= 0;
        if (since_fault > CALLS_AFTER) {
            json_array_append_new(lines, json_string(" ..."));
            break;
        }
        add_line(lines, call, is_fault);
    }
    if (run->second != NULL && evidence_command_failed(run->second))
        add_second_run(lines, run, fault, symbols);
    return lines;
}
