#include "engine/engine.h"

#include <assert.h>

#include "base/value.h"
#include "core/notes.h"
#include "scenario/expectation.h"

/* Names that clients make up must not grow the verdict without bound. */
enum {
    MAX_OPERATIONS_SEEN = 1000,
    MAX_HOSTS_REFUSED = 20,
};

enum { STREAM_KEPT_CAPACITY = 16 << 10 };

struct exchange {
    struct pipeline pipeline;
    struct link link;
    struct engine *engine;
    struct peer *peer; /* NULL once it has its whole answer, or has gone */
    bool streams, awaits_body, awaits_rest;
    size_t request_size;
    struct timer release;
};

static void count_name(json_t *counts, const char *name, size_t most)
{
    if (json_object_size(counts) < most || json_object_get(counts, name) != NULL)
        value_count(counts, name, 1);
}

static void detach(struct exchange *exchange)
{
    if (exchange->peer != NULL)
        exchange->peer->exchange = NULL;
    exchange->peer = NULL;
}

static void free_exchange(void *context)
{
    struct exchange *exchange = context;
    timer_stop(&exchange->release);
    list_remove(&exchange->engine->exchanges, &exchange->link);
    pipeline_free(&exchange->pipeline);
    free(exchange);
}

/* For one that has outlived its pipeline, as a stream or as an answer that waits for rest. */
static void free_exchange_soon(struct exchange *exchange)
{
    exchange->streams = exchange->awaits_rest = false;
    timer_start(&exchange->engine->scenario.world.clock, &exchange->release, 0, free_exchange,
                exchange);
}

static bool ask_for_body(struct pipeline *pipeline)
{
    struct exchange *exchange = CONTAINER(pipeline, struct exchange, pipeline);
    exchange->awaits_body = exchange->peer != NULL;
    if (exchange->peer != NULL)
        exchange->peer->ask_body(exchange->peer);
    return exchange->awaits_body;
}

static void stop_awaiting_body(struct exchange *exchange)
{
    if (exchange->awaits_body)
        pipeline_resume(&exchange->pipeline);
    exchange->awaits_body = false;
}

static void lose_peer(struct exchange *exchange)
{
    stop_awaiting_body(exchange);
    exchange->pipeline.call.lost = !exchange->pipeline.delivered;
    detach(exchange);
    if (exchange->awaits_rest)
        world_note(&exchange->engine->scenario.world, NOTE_RUN,
                   "The command gave up on a write whose answer was waiting for the controller to "
                   "come to rest");
    if (exchange->streams || exchange->awaits_rest)
        free_exchange_soon(exchange);
}

/* A quiet watch must not sit on the memory of its first list or its largest event. */
static void forget_sent(struct buffer *body)
{
    if (body->capacity > STREAM_KEPT_CAPACITY)
        buffer_free(body);
    buffer_truncate(body, 0);
}

static void flush_stream(struct call *call)
{
    struct exchange *exchange = CONTAINER(call, struct exchange, pipeline.call);
    struct peer *peer = exchange->peer;
    if (!exchange->streams)
        return;
    if (!call->streaming) {
        detach(exchange);
        free_exchange_soon(exchange);
    }
    peer->stream(peer, &call->response.body, !call->streaming);
    forget_sent(&call->response.body);
}

static void send_answer(struct exchange *exchange)
{
    struct call *call = &exchange->pipeline.call;
    struct peer *peer = exchange->peer;
    exchange->streams = call->streaming;
    if (!exchange->streams)
        detach(exchange);
    peer->reply(peer, &call->response, exchange->pipeline.delivery, exchange->streams);
    forget_sent(&call->response.body);
}

static void send_waiting_answers(struct rest *rest)
{
    LIST_EACH (struct exchange, exchange, &CONTAINER(rest, struct engine, rest)->exchanges) {
        if (exchange->awaits_rest) {
            send_answer(exchange);
            free_exchange_soon(exchange);
        }
    }
}

static void deliver(struct pipeline *pipeline)
{
    struct exchange *exchange = CONTAINER(pipeline, struct exchange, pipeline);
    struct engine *engine = exchange->engine;
    struct scenario *scenario = &engine->scenario;
    struct call *call = &pipeline->call;
    bool is_users_write = pipeline->fault_record.changed_store && caller_role_of(call) == ROLE_USER;

    engine->calls++;
    hang_watch_see_call(&engine->hang_watch, &scenario->faults);
    if (scenario->world.endpoint.controller != NULL)
        rest_see_call(&engine->rest, call,
                      !json_object_get(engine->operations_seen, call->operation));
    count_name(engine->operations_seen, call->operation, MAX_OPERATIONS_SEEN);
    fault_record_journal(pipeline, pipeline_extras(pipeline));
    /* The journal is bounded. These are not, and there is no room. */
    if (call->request.turned_away == NULL) {
        write_history_add_outcome(&scenario->history, call, pipeline->delivery != DELIVER_WHOLE);
        expectations_see_call(&scenario->expectations, call, &pipeline->write);
        if (call->api->observe != NULL)
            call->api->observe(call);
    }

    if (exchange->peer == NULL)
        return;
    exchange->awaits_rest = is_users_write && !call->streaming;
    if (exchange->awaits_rest)
        rest_await(&engine->rest, REST_SHORT);
    else
        send_answer(exchange);
}

static void finish(struct pipeline *pipeline)
{
    struct exchange *exchange = CONTAINER(pipeline, struct exchange, pipeline);
    exchange->engine->under_way--;
    exchange->engine->under_way_bytes -= exchange->request_size;
    if (!exchange->streams && !exchange->awaits_rest)
        free_exchange(exchange);
}

/* Calls that no rule parks still get through, and may release those that wait. */
static void refuse_unless_room(struct engine *engine, struct call *call)
{
    const char *reason = call->request.turned_away;
    if (call->response.status == 0 && reason == NULL &&
        (engine->under_way > ENGINE_MAX_PARKED ||
         engine->under_way_bytes > ENGINE_MAX_PARKED_BYTES) &&
        faults_may_park(&engine->scenario.faults, call))
        reason = "Raceway's rules have parked too many requests";
    if (reason != NULL)
        call_refuse(call, API_ERROR_UNAVAILABLE, reason);
}

void engine_submit(struct engine *engine, struct http_request *request, struct peer *peer)
{
    const struct service *service = services_route(&engine->scenario.services, request);
    struct exchange *exchange = peer->exchange = NEW(struct exchange);
    exchange->engine = engine;
    exchange->peer = peer;
    list_append(&engine->exchanges, &exchange->link);
    exchange->request_size = request->headers.length + request->body.length;
    engine->under_way++;
    engine->under_way_bytes += exchange->request_size;

    struct pipeline *pipeline = &exchange->pipeline;
    call_decode(&pipeline->call, service, request);
    refuse_unless_room(engine, &pipeline->call);
    pipeline->call.flush = flush_stream;
    pipeline->faults = &engine->scenario.faults;
    pipeline->deliver = deliver;
    pipeline->finish = finish;
    pipeline->awaits_body = peer->ask_body != NULL ? ask_for_body : NULL;
    pipeline_start(pipeline);
    world_run(&engine->scenario.world);
}

void engine_supply_body(struct engine *engine, struct peer *peer, const void *data, size_t length)
{
    buffer_append(&peer->exchange->pipeline.call.request.body, data, length);
    stop_awaiting_body(peer->exchange);
    world_run(&engine->scenario.world);
}

void engine_drop_peer(struct engine *engine, struct peer *peer)
{
    struct exchange *exchange = peer->exchange;
    if (exchange == NULL)
        return;
    lose_peer(exchange);
    world_run(&engine->scenario.world);
}

void engine_tick(struct engine *engine, int64_t wall_us)
{
    engine->scenario.world.clock.wall_us = wall_us;
    world_run(&engine->scenario.world);
}

bool engine_admits_host(struct engine *engine, const char *host)
{
    const struct services *services = &engine->scenario.services;
    for (size_t i = 0; i < services->count; i++)
        if (services->all[i].api->serves_host != NULL && services->all[i].api->serves_host(host))
            return true;
    count_name(engine->hosts_refused, host, MAX_HOSTS_REFUSED);
    return false;
}

struct engine *engine_new(const char *scenario, size_t length, const struct setup *setup,
                          int64_t wall_us, struct problem *problem)
{
    struct engine *engine = NEW(struct engine);
    engine->started_us = wall_us;
    engine->rest = (struct rest){&engine->scenario, send_waiting_answers};
    engine->operations_seen = json_object();
    engine->hosts_refused = json_object();
    if (scenario_load(&engine->scenario, scenario, length, setup, wall_us, problem))
        return engine;
    engine_free(engine);
    return NULL;
}

size_t engine_parked(const struct engine *engine)
{
    size_t parked = 0;
    LIST_EACH (struct exchange, exchange, &engine->exchanges)
        parked += exchange->pipeline.parked;
    return parked;
}

json_t *engine_held_calls(const struct engine *engine, size_t most)
{
    json_t *lines = json_array();
    LIST_EACH (struct exchange, exchange, &engine->exchanges) {
        const struct pipeline *pipeline = &exchange->pipeline;
        if (json_array_size(lines) == most)
            break;
        if (!pipeline->parked || pipeline->delivered)
            continue;
        /* A copy, since the call's own records change when its window closes. */
        json_t *preview = fault_record_preview(pipeline, pipeline_extras(pipeline));
        json_t *line = json_deep_copy(preview);
        json_decref(preview);
        json_object_set_new(line, "number", json_integer((json_int_t)pipeline->call.number));
        json_object_set_new(line, "waiting", pipeline_describe_wait(pipeline));
        json_array_append_new(lines, line);
    }
    return lines;
}

void engine_conclude(struct engine *engine)
{
    hang_watch_stop(&engine->hang_watch);
    rest_stop(&engine->rest);
    if (engine->held_at_end == NULL)
        engine->held_at_end = engine_held_calls(engine, ENGINE_MAX_HELD_REPORTED);
    engine->released_at_end += engine_parked(engine);
    LIST_EACH (struct exchange, exchange, &engine->exchanges) {
        struct peer *peer = exchange->peer;
        lose_peer(exchange);
        call_stop_asking(&exchange->pipeline.call);
        if (peer != NULL)
            peer->reply(peer, &(struct http_response){0}, DELIVER_NOTHING, false);
    }
    world_run(&engine->scenario.world);
    while (engine_parked(engine) > 0) {
        LIST_EACH (struct exchange, exchange, &engine->exchanges)
            if (exchange->pipeline.parked)
                pipeline_release(&exchange->pipeline);
        world_run(&engine->scenario.world);
    }
}

void engine_free(struct engine *engine)
{
    engine_conclude(engine);
    do
        world_run(&engine->scenario.world);
    while (faults_close_windows(&engine->scenario.faults));
    assert(engine->exchanges.count == 0 && engine->under_way == 0);
    scenario_free(&engine->scenario);
    json_decref(engine->held_at_end);
    json_decref(engine->earlier);
    json_decref(engine->operations_seen);
    json_decref(engine->hosts_refused);
    free(engine);
}
