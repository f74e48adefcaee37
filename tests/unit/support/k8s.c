#include "support/k8s.h"

#include "base/text.h"

struct answer *k8s_send(struct harness *harness, const char *line, const char *body)
{
    const char *const *method = WORDS("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS");
    while (method[1] != NULL && text_after(line, *method) == NULL)
        method++;
    const char *type = text_is(*method, "PATCH") ? "Content-Type: application/merge-patch+json"
                                                 : "Content-Type: application/json";
    struct buffer json = {0};
    if (body != NULL)
        buffer_add_json(&json, test_json(body));
    struct answer *answer =
        harness_send(harness, *method, strchr(line, ' ') + 1, WORDS(type), json.data);
    buffer_free(&json);
    return answer;
}

json_t *k8s_must(struct harness *harness, const char *line, const char *body)
{
    struct answer *answer = k8s_send(harness, line, body);
    check_that(HERE, answer->status / 100 == 2, "%s got %d: %s", line, answer->status,
               answer_text(answer));
    return answer_json(answer);
}

void k8s_steps(const char *file, int line, struct harness *harness, const struct k8s_step *steps)
{
    for (int i = 0; steps[i].line != NULL; i++) {
        const char *what = test_text("step %d, %s", i + 1, steps[i].line);
        struct answer *answer = k8s_send(harness, steps[i].line, steps[i].body);
        if (check_that(file, line, answer->status == steps[i].status, "%s got %d, not %d: %s", what,
                       answer->status, steps[i].status, answer_text(answer)) &&
            steps[i].fits != NULL)
            check_json(file, line, what, answer_json(answer), steps[i].fits, false);
    }
}

const char *k8s_names(json_t *list)
{
    const char *names = "";
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(list, "items"), index, item)
        names =
            test_text("%s%s%s", names, index > 0 ? " " : "", value_text_at(item, "metadata.name"));
    return names;
}

const char *k8s_events(const struct answer *watch)
{
    const char *events = "";
    json_t *lines = answer_lines(watch), *event;
    size_t index;
    json_array_foreach (lines, index, event) {
        const char *name = value_text_at(event, "object.metadata.name");
        events = test_text("%s%s%s%s%s", events, index > 0 ? ", " : "", value_text(event, "type"),
                           name != NULL ? " " : "", name != NULL ? name : "");
    }
    return events;
}

uint64_t k8s_revision(struct harness *harness)
{
    return harness->simulator.engine->scenario.world.store.revision;
}
