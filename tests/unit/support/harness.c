#include "support/harness.h"

#include <stdio.h>
#include <strings.h>

#include "apis/apis.h"
#include "cli/run/upstreams.h"

/* 2027-01-01T00:00:00Z */
#define FIRST_WALL_US 1798761600000000

void harness_stop(struct harness *harness)
{
    simulator_free(&harness->simulator);
    LIST_EACH (struct answer, answer, &harness->answers) {
        buffer_free(&answer->headers);
        buffer_free(&answer->body);
        free(answer);
    }
    harness->answers = (struct list){0};
}

static void free_harness(void *harness)
{
    harness_stop(harness);
    free(harness);
}

struct harness *harness_try(const char *scenario, const struct api *const *apis,
                            struct overrides overrides)
{
    struct harness *harness = NEW(struct harness);
    test_defer(free_harness, harness);
    harness->simulator.wall_us = FIRST_WALL_US;
    harness->simulator.setup = (struct setup){
        apis != NULL ? apis : all_apis,
        {"http://127.0.0.1:7223", "https://127.0.0.1:7223", "/raceway", "a certificate"},
        overrides,
    };
    struct problem problem = {0};
    if (*scenario == '\0')
        scenario = "{}";
    if (!simulator_load(&harness->simulator, scenario, strlen(scenario), &problem))
        harness->problem = test_text("%d: %s", problem.line, problem.message);
    free(problem.message);
    return harness;
}

static void free_upstreams(void *upstreams)
{
    upstreams_close(upstreams);
    free(upstreams);
}

const struct api *const *harness_apis_with(const char *upstream)
{
    struct upstreams *upstreams = NEW(struct upstreams);
    test_defer(free_upstreams, upstreams);
    CHECK(upstreams_read(upstreams, test_keep(json_pack("[s]", upstream))));
    return upstreams->apis;
}

struct harness *harness_try_builtin(const char *scenario)
{
    bool forwards = strstr(scenario, "--upstream aws=moto") != NULL;
    return harness_try(scenario, forwards ? harness_apis_with("aws=moto") : NULL,
                       (struct overrides){0});
}

struct harness *harness_start(const char *scenario)
{
    struct harness *harness = harness_try(scenario, NULL, (struct overrides){0});
    if (harness->problem != NULL) {
        fprintf(stderr, "a test's scenario was refused at line %s\n%s\n", harness->problem,
                scenario);
        abort();
    }
    return harness;
}

static void on_reply(struct peer *peer, const struct http_response *response,
                     enum delivery delivery, bool streaming)
{
    struct answer *answer = CONTAINER(peer, struct answer, peer);
    answer->delivery = delivery;
    answer->streaming = streaming;
    if (delivery == DELIVER_NOTHING)
        return;
    answer->status = response->status;
    buffer_append(&answer->headers, response->headers.data, response->headers.length);
    buffer_append(&answer->body, response->body.data, response->body.length);
}

static void on_stream(struct peer *peer, const struct buffer *data, bool last)
{
    struct answer *answer = CONTAINER(peer, struct answer, peer);
    buffer_append(&answer->body, data->data, data->length);
    answer->streaming = !last;
}

struct answer *harness_submit(struct harness *harness, struct http_request *request)
{
    struct answer *answer = NEW(struct answer);
    answer->peer = (struct peer){.reply = on_reply, .stream = on_stream};
    list_append(&harness->answers, &answer->link);
    simulator_submit(&harness->simulator, request, &answer->peer);
    return answer;
}

struct answer *harness_send(struct harness *harness, const char *method, const char *target,
                            const char *const *headers, const char *body)
{
    struct http_request request = {.method = method};
    http_set_target(&request, target);
    for (; headers != NULL && *headers != NULL; headers++) {
        size_t length = strcspn(*headers, ":");
        const char *value = *headers + length + 1;
        char *name = xstrndup(*headers, length);
        http_add_request_header(&request, name, value + strspn(value, " "));
        free(name);
    }
    if (body != NULL)
        buffer_add(&request.body, body);
    return harness_submit(harness, &request);
}

void harness_leave(struct harness *harness, struct answer *answer)
{
    engine_drop_peer(harness->simulator.engine, &answer->peer);
}

void harness_wait(struct harness *harness, int64_t milliseconds)
{
    clock_advance(&harness->simulator.engine->scenario.world.clock, milliseconds);
    simulator_tick(&harness->simulator, harness->simulator.wall_us + milliseconds * 1000);
}

json_t *answer_json(const struct answer *answer)
{
    return test_keep(json_loads(answer_text(answer), JSON_DECODE_ANY, NULL));
}

json_t *answer_lines(const struct answer *answer)
{
    json_t *lines = test_keep(json_array());
    for (const char *line = answer_text(answer); *line != '\0';) {
        size_t length = strcspn(line, "\n");
        CHECK(json_array_append_new(lines, json_loadb(line, length, 0, NULL)) == 0);
        line += length + (line[length] == '\n');
    }
    return lines;
}

const char *answer_header(const struct answer *answer, const char *name)
{
    size_t length = strlen(name);
    for (const char *line = buffer_text(&answer->headers); *line != '\0';) {
        size_t end = strcspn(line, "\r");
        if (strncasecmp(line, name, length) == 0 && line[length] == ':')
            return test_text("%.*s", (int)(end - length - 2), line + length + 2);
        line += end + 2;
    }
    return NULL;
}

json_t *harness_verdict(struct harness *harness)
{
    return answer_json(harness_send(harness, "GET", "/_raceway/verdict", NULL, NULL));
}

json_t *harness_journal(struct harness *harness)
{
    return answer_lines(harness_send(harness, "GET", "/_raceway/journal", NULL, NULL));
}

json_t *harness_state(struct harness *harness)
{
    return answer_json(harness_send(harness, "GET", "/_raceway/state", NULL, NULL));
}
