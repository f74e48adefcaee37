#include "support/bench.h"

#include <stdio.h>
#include <strings.h>

#include "apis/apis.h"

/* 2027-01-01T00:00:00Z */
#define FIRST_WALL_US 1798761600000000

void bench_stop(struct bench *bench)
{
    simulator_free(&bench->simulator);
    LIST_EACH (struct answer, answer, &bench->answers) {
        buffer_free(&answer->headers);
        buffer_free(&answer->body);
        free(answer);
    }
    bench->answers = (struct list){0};
}

static void free_bench(void *bench)
{
    bench_stop(bench);
    free(bench);
}

struct bench *bench_try(const char *scenario, const struct api *const *apis,
                        struct overrides overrides)
{
    struct bench *bench = NEW(struct bench);
    test_defer(free_bench, bench);
    bench->simulator.wall_us = FIRST_WALL_US;
    bench->simulator.setup = (struct setup){
        apis != NULL ? apis : all_apis,
        {"http://127.0.0.1:7223", "https://127.0.0.1:7223", "/raceway", "a certificate"},
        overrides,
    };
    struct problem problem = {0};
    if (*scenario == '\0')
        scenario = "{}";
    if (!simulator_load(&bench->simulator, scenario, strlen(scenario), &problem))
        bench->problem = test_text("%d: %s", problem.line, problem.message);
    free(problem.message);
    return bench;
}

struct bench *bench_start(const char *scenario)
{
    struct bench *bench = bench_try(scenario, NULL, (struct overrides){0});
    if (bench->problem != NULL) {
        fprintf(stderr, "a test's scenario was refused at line %s\n%s\n", bench->problem, scenario);
        abort();
    }
    return bench;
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

struct answer *bench_submit(struct bench *bench, struct http_request *request)
{
    struct answer *answer = NEW(struct answer);
    answer->peer = (struct peer){.reply = on_reply, .stream = on_stream};
    list_append(&bench->answers, &answer->link);
    simulator_submit(&bench->simulator, request, &answer->peer);
    return answer;
}

struct answer *bench_send(struct bench *bench, const char *method, const char *target,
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
    return bench_submit(bench, &request);
}

void bench_leave(struct bench *bench, struct answer *answer)
{
    engine_drop_peer(bench->simulator.engine, &answer->peer);
}

void bench_wait(struct bench *bench, int64_t milliseconds)
{
    clock_advance(&bench->simulator.engine->scenario.world.clock, milliseconds);
    simulator_tick(&bench->simulator, bench->simulator.wall_us + milliseconds * 1000);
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

json_t *bench_verdict(struct bench *bench)
{
    return answer_json(bench_send(bench, "GET", "/_raceway/verdict", NULL, NULL));
}

json_t *bench_journal(struct bench *bench)
{
    return answer_lines(bench_send(bench, "GET", "/_raceway/journal", NULL, NULL));
}

json_t *bench_state(struct bench *bench)
{
    return answer_json(bench_send(bench, "GET", "/_raceway/state", NULL, NULL));
}
