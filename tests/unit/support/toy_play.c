#include "base/text.h"
#include "support/toy.h"

enum { MAX_STEPS = 40 };

struct harness *toy_start(const char *scenario)
{
    struct harness *harness = harness_try(scenario, toy_apis, (struct overrides){0});
    return CHECK_TEXT(harness->problem, NULL) ? harness
                                              : harness_try("", toy_apis, (struct overrides){0});
}

struct answer *toy_send(struct harness *harness, const char *line)
{
    int method_length = (int)strcspn(line, " ");
    const char *target = line + method_length + 1;
    int target_length = (int)strcspn(target, " ");
    /* A request borrows its method, which must therefore outlive the harness. */
    const char *const *method = WORDS("GET", "PUT", "POST", "DELETE");
    while (text_after(line, *method) == NULL)
        method++;
    return harness_send(harness, *method, test_text("%.*s", target_length, target), NULL,
                        target[target_length] != '\0' ? target + target_length + 1 : NULL);
}

static void check_answer(const struct answer *answer, const char *wanted)
{
    const char *got = test_text("%d", answer->status), *body = strchr(wanted, ' ');
    if (answer->status == 0)
        got = answer->delivery == DELIVER_NOTHING ? "reset" : "held";
    CHECK_TEXT(got, test_text("%.*s", (int)strcspn(wanted, " "), wanted));
    if (body != NULL && strchr("{[", body[1]) != NULL)
        CHECK_FITS(answer_json(answer), body + 1);
    else if (body != NULL)
        CHECK_TEXT(test_text("%s%s", answer_text(answer), answer->streaming ? "..." : "."),
                   body + 1);
}

void toy_play(struct harness *harness, const char *const *steps)
{
    const struct answer *answers[MAX_STEPS] = {0};
    for (size_t i = 0; steps[i] != NULL && CHECK(i < MAX_STEPS); i++) {
        test_context("%s, step %zu: %s", buffer_text(&harness->simulator.scenario_text), i + 1,
                     steps[i]);
        const char *arrow = strstr(steps[i], " -> ");
        const char *line = test_text("%.*s", arrow ? (int)(arrow - steps[i]) : INT32_MAX, steps[i]);
        if (text_after(line, "wait ") != NULL)
            harness_wait(harness, strtol(line + strlen("wait "), NULL, 10));
        else if (*line == '#')
            answers[i] = answers[strtol(line + 1, NULL, 10) - 1];
        else
            answers[i] = toy_send(harness, line);
        if (arrow != NULL && answers[i] != NULL)
            check_answer(answers[i], arrow + strlen(" -> "));
        else
            CHECK(arrow == NULL);
    }
}
