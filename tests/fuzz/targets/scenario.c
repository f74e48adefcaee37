/* Scenarios. A refusal names a line of the text. One that loads does so again, to the same state,
 * and its YAML means what the JSON made from it means. */
#include "fuzz.h"
#include "report/verdict.h"
#include "setup.h"

/* An upper bound, since YAML has line breaks beyond ASCII too. */
static int count_lines(const struct buffer *text)
{
    int lines = 2;
    for (size_t i = 0; i < text->length; i++)
        lines += text->data[i] == '\n' || text->data[i] == '\r' || (text->data[i] & 0x80);
    return lines;
}

static void check_twin(const struct buffer *input)
{
    json_t *document = fuzz_document(input->data, input->length);
    if (document == NULL)
        return;
    char *text = allocated(json_dumps(document, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    json_t *twin = fuzz_document(text, strlen(text));
    /* libyaml refuses some JSON, such as a key of more than 1024 characters. */
    if (twin != NULL)
        REQUIRE_SAME(document, twin);
    json_decref(twin);
    free(text);
    json_decref(document);
}

/* A new array of the state and the verdict, or NULL for a refusal. */
static json_t *load(struct simulator *simulator, const struct buffer *input)
{
    struct problem problem = {0};
    bool loaded = simulator_load(simulator, input->data, input->length, &problem);
    REQUIRE(loaded == (problem.message == NULL));
    REQUIRE(problem.line >= 0 && problem.line <= count_lines(input));
    free(problem.message);
    if (!loaded)
        return NULL;
    return allocated(json_pack("[oo]", store_dump(&simulator->engine->scenario.world.store),
                               verdict_of(simulator->engine)));
}

static void run(const struct buffer *input)
{
    check_twin(input);
    struct simulator simulator = fuzz_simulator();
    json_t *first = load(&simulator, input);
    json_t *second = first != NULL ? load(&simulator, input) : NULL;
    REQUIRE_SAME(first, second);
    json_decref(first);
    json_decref(second);
    simulator_free(&simulator);
}

const struct target fuzz_scenario = {"scenario", run, .structured = true};
