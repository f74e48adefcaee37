/* A matcher in the words of a verdict. */
#include "base/value.h"
#include "faults/matcher.h"
#include "faults/where.h"

static const char *const effect_names[] = {[EFFECT_READ] = "a read",
                                           [EFFECT_CREATE] = "a create",
                                           [EFFECT_UPDATE] = "an update",
                                           [EFFECT_DELETE] = "a delete"};

void globs_describe(json_t *globs, struct buffer *out)
{
    ITEM_EACH (glob, globs)
        buffer_printf(out, "%s%s", glob_index > 0 ? " or " : "", json_string_value(glob));
}

static void add_globs(struct buffer *out, const char *lead, json_t *globs)
{
    buffer_add(out, globs != NULL ? lead : "");
    globs_describe(globs, out);
}

static void add_effects(struct buffer *out, const char *lead, unsigned effects)
{
    if (effects == MATCHER_WRITES) {
        buffer_printf(out, "%sa write", lead);
        return;
    }
    for (size_t effect = 0; effect < COUNT(effect_names); effect++) {
        if (effects & 1U << effect) {
            buffer_printf(out, "%s%s", lead, effect_names[effect]);
            lead = " or ";
        }
    }
}

void matcher_describe_operations(const struct matcher *matcher, struct buffer *out)
{
    const char *only = json_array_size(matcher->operations) == 1
                           ? json_string_value(json_array_get(matcher->operations, 0))
                           : "";
    if (matcher->operations == NULL || strcmp(only, "*") == 0)
        buffer_add(out, "a call");
    else
        globs_describe(matcher->operations, out);
}

void matcher_describe_conditions(const struct matcher *matcher, struct buffer *out)
{
    add_globs(out, " by ", matcher->callers);
    add_effects(out, " as ", matcher->effects);
    if (matcher->duplicate != DUPLICATE_IGNORED)
        buffer_add(out, matcher->duplicate == DUPLICATE_NO ? " as a new call" : " as a duplicate");
    if (matcher->where != NULL)
        buffer_add(out, " with the values in `where`");
    if (matcher->exceptions.count > 0)
        buffer_add(out, " outside `except`");
}

void matcher_describe_outcome(const struct matcher *matcher, struct buffer *out)
{
    add_globs(out, " with status ", matcher->statuses);
    add_globs(out, matcher->statuses != NULL ? " and error " : " with error ", matcher->errors);
    if (matcher->lost)
        buffer_add(out, " on a lost connection");
}

void matcher_describe(const struct matcher *matcher, const char *same_object, struct buffer *out)
{
    matcher_describe_operations(matcher, out);
    if (matcher->same_object)
        buffer_printf(out, " on %s", same_object != NULL ? same_object : "the same object");
    add_globs(out, " on ", matcher->objects);
    matcher_describe_conditions(matcher, out);
    matcher_describe_outcome(matcher, out);
}

void matcher_explain_miss(const struct matcher *matcher, enum miss miss, const struct call *call,
                          enum repetition repetition, struct buffer *out)
{
    static const char *const repetitions[] = {
        [REPEATS_NOTHING] = "is not a duplicate",
        [REPEATS_FINISHED] = "repeats a write that has already finished",
        [REPEATS_UNFINISHED] = "is a duplicate",
    };
    if (miss == MISS_EFFECT) {
        buffer_printf(out, "is %s", effect_names[call->effect]);
        add_effects(out, ", but the rule asks for ", matcher->effects);
    } else if (miss == MISS_OBJECT) {
        add_globs(out, "was sent, but the rule asks for the object ", matcher->objects);
    } else if (miss == MISS_CALLER) {
        buffer_printf(out, "was sent by %s", call->caller ? call->caller : "an unknown caller");
        add_globs(out, ", but the rule asks for the caller ", matcher->callers);
    } else if (miss == MISS_WHERE) {
        buffer_printf(out, "differs from `where` at %s",
                      where_first_failure(matcher->where, call->params));
    } else {
        buffer_add(out,
                   miss == MISS_DUPLICATE ? repetitions[repetition] : "is left out by `except`");
    }
}
