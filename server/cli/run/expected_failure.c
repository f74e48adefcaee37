#include "cli/run/expected_failure.h"

#include "base/value.h"
#include "cli/cli.h"
#include "report/verdict.h"

bool expected_failure_open(struct expected_failure *expected, const char *text)
{
    bool has_text = true;
    expected->text = text;
    for (size_t i = 0; i < COUNT(expected->searches); i++)
        has_text &= output_search_start(&expected->searches[i], text);
    if (!has_text)
        complain("--expect-failure needs some text to look for");
    return has_text;
}

void expected_failure_close(struct expected_failure *expected)
{
    for (size_t i = 0; i < COUNT(expected->searches); i++)
        output_search_free(&expected->searches[i]);
}

static bool verdict_says(json_t *verdict, const char *text)
{
    struct output_search search;
    struct buffer lines = {0};
    verdict_write(verdict, &lines);
    output_search_start(&search, text);
    output_search_feed(&search, lines.data, lines.length);
    bool found = search.found;
    output_search_free(&search);
    buffer_free(&lines);
    return found;
}

/* A client that stops early fails every expectation that asks for a call. Such a failure shows the
 * bug only if a fault has fired, or if the client has called the expectation's operation. */
static bool verdict_shows_bug(json_t *verdict, const char *text)
{
    bool fired = false;
    ITEM_EACH (fault, json_object_get(verdict, "faults"))
        fired |= value_integer(fault, "fired") > 0;
    json_t *telling = json_copy(verdict), *expectations = json_array();
    ITEM_EACH (expectation, json_object_get(verdict, "expectations"))
        if (value_integer(verdict, "calls") > 0 && (fired || value_is_true(expectation, "reached")))
            json_array_append(expectations, expectation);
    json_object_set_new(telling, "expectations", expectations);
    bool shown = verdict_says(telling, text);
    json_decref(telling);
    return shown;
}

/* Why the run is no reproduction, for the caller to free; NULL if it is one. */
static char *find_objection(const struct expected_failure *expected, json_t *verdict, bool failed)
{
    const char *text = expected->text;
    if (!failed)
        return xasprintf("the run passed, but was expected to fail with \"%s\"", text);
    ITEM_EACH (fault, json_object_get(verdict, "faults"))
        if (!value_is_true(fault, "passed"))
            return xasprintf("the run did not reproduce the bug, because the fault %s never fired",
                             value_text(fault, "name"));
    if (expected->searches[0].found || expected->searches[1].found ||
        verdict_shows_bug(verdict, text))
        return NULL;
    if (verdict_says(verdict, text))
        return xasprintf("the client stopped before it made the calls that \"%s\" is about", text);
    return xasprintf("the run failed, but not with \"%s\"", text);
}

bool expected_failure_judge(const struct expected_failure *expected, json_t *verdict, bool failed)
{
    char *objection = find_objection(expected, verdict, failed);
    bool passed = objection == NULL;
    if (passed)
        inform("the run failed as expected, with \"%s\"", expected->text);
    else
        inform("FAILED: %s", objection);
    json_object_set_new(verdict, "expected_failure",
                        json_pack("{so sb so*}", "text", value_from_bytes(expected->text), "passed",
                                  passed, "reason", passed ? NULL : value_from_bytes(objection)));
    free(objection);
    return passed;
}
