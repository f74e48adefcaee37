/* The whole server but its sockets. The input is {scenario: SCENARIO, steps: [STEP, ...]}:
 *
 *     {call: OPERATION, with: PARAMETERS, headers: {...}}    as in `given`, but from a client
 *     {method: METHOD, target: TARGET, headers: {...}, body: TEXT_OR_JSON}
 *     {wait: MILLISECONDS}
 *     {leave: N}    the client of step N hangs up
 *
 * Each client gets one answer or a reset, JSON answers are JSON, a refusal changes nothing, and a
 * second run gives the same bytes. */
#include "base/hash.h"
#include "base/text.h"
#include "base/value.h"
#include "fuzz.h"
#include "report/verdict.h"
#include "setup.h"

enum {
    MAX_STEPS = 40,
    MAX_WAIT_MS = 3600 * 1000,
};

struct client {
    struct peer peer;
    struct play *play;
    int status;
    bool ended;
};

struct play {
    struct simulator simulator;
    struct client clients[MAX_STEPS];
    bool has_rules;
    uint64_t digest;
};

static void on_reply(struct peer *peer, const struct http_response *response,
                     enum delivery delivery, bool streaming)
{
    struct client *client = CONTAINER(peer, struct client, peer);
    struct play *play = client->play;
    REQUIRE(!client->ended);
    client->ended = !streaming;
    if (delivery == DELIVER_NOTHING)
        return;
    REQUIRE(client->status == 0 && response->status >= 200 && response->status <= 599);
    client->status = response->status;
    play->digest = hash_text(play->digest + response->status, buffer_text(&response->headers));
    play->digest = hash_text(play->digest, buffer_text(&response->body));
    if (play->has_rules || streaming || response->body.length == 0 ||
        strstr(buffer_text(&response->headers), "Content-Type: application/json\r\n") == NULL)
        return;
    json_t *body = json_loadb(response->body.data, response->body.length, JSON_ALLOW_NUL, NULL);
    REQUIRE(body != NULL);
    json_decref(body);
}

static void on_stream(struct peer *peer, const struct buffer *data, bool last)
{
    struct client *client = CONTAINER(peer, struct client, peer);
    REQUIRE(!client->ended && client->status != 0);
    client->ended = last;
    client->play->digest = hash_text(client->play->digest, buffer_text(data));
}

static bool compose_call(const struct services *services, json_t *step,
                         struct http_request *request)
{
    const char *operation = value_text(step, "call");
    json_t *with = value_ensure(step, "with", json_object);
    for (const struct service *service = services->all;
         json_is_object(with) && service < services->all + services->count; service++) {
        json_t *operations = service_operations(service);
        bool offered = value_has_text(operations, operation);
        json_decref(operations);
        if (!offered)
            continue;
        char *message = service->api->compose(service->state, operation, with, NULL, request);
        bool composed = message == NULL;
        free(message);
        return composed;
    }
    return false;
}

static bool compose_raw(json_t *step, struct http_request *request)
{
    static const char *const methods[] = {"POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"};
    json_t *body = json_object_get(step, "body");
    request->method = "GET";
    for (size_t i = 0; i < COUNT(methods); i++)
        if (text_is(value_text(step, "method"), methods[i]))
            request->method = methods[i];
    http_set_target(request, value_text_or(step, "target", ""));
    if (json_is_string(body))
        buffer_add(&request->body, json_string_value(body));
    else if (body != NULL)
        buffer_add_json(&request->body, body);
    return *request->path == '/';
}

/* A region gets its default VPC when its first call is decoded, even one that is then refused. */
static size_t regions_with_vpcs(const struct store *store)
{
    size_t count = 0;
    for (const struct slot *slot = map_seek(&store->collections, "ec2.vpcs@");
         slot != NULL && text_after(slot->key, "ec2.vpcs@") != NULL; slot = slot->next[0])
        count += ((const struct collection *)slot->value)->revision > 0;
    return count;
}

static void send_request(struct play *play, struct client *client, json_t *step)
{
    struct http_request request = {0};
    const struct engine *engine = play->simulator.engine;
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(step, "headers"), name, value)
        if (json_is_string(value))
            http_add_request_header(&request, name, json_string_value(value));
    if (value_text(step, "call") != NULL ? !compose_call(&engine->scenario.services, step, &request)
                                         : !compose_raw(step, &request)) {
        http_request_free(&request);
        return;
    }
    if (text_after(request.path, "/v2/") != NULL) {
        http_add_request_header(&request, "X-Broker-API-Version", "2.17");
        http_add_request_header(&request, "Authorization", "Basic cGxhdGZvcm06cmFjZXdheQ==");
    }
    play->has_rules |= text_after(request.path, "/_raceway/") != NULL;
    /* The broker ends an operation once it has turned away three calls. */
    bool must_keep_state = !play->has_rules && text_after(request.path, "/v2/") == NULL;
    uint64_t revision = engine->scenario.world.store.revision;
    size_t regions = regions_with_vpcs(&engine->scenario.world.store);
    *client = (struct client){{.reply = on_reply, .stream = on_stream}, play};
    simulator_submit(&play->simulator, &request, &client->peer);
    if (must_keep_state && client->status >= 400 &&
        regions_with_vpcs(&engine->scenario.world.store) == regions)
        REQUIRE(engine->scenario.world.store.revision == revision);
}

static void take_step(struct play *play, size_t index, json_t *step)
{
    struct simulator *simulator = &play->simulator;
    if (json_object_get(step, "wait") != NULL) {
        int64_t milliseconds = (int64_t)((uint64_t)value_integer(step, "wait") % MAX_WAIT_MS);
        clock_advance(&simulator->engine->scenario.world.clock, milliseconds);
        simulator_tick(simulator, simulator->wall_us + milliseconds * 1000);
    } else if (json_object_get(step, "leave") != NULL) {
        struct client *client = &play->clients[(uint64_t)value_integer(step, "leave") % MAX_STEPS];
        client->ended = true;
        engine_drop_peer(simulator->engine, &client->peer);
    } else if (json_is_object(step)) {
        send_request(play, &play->clients[index], step);
    }
}

static void add_report(struct play *play)
{
    struct buffer text = {0};
    json_t *verdict = allocated(verdict_of(play->simulator.engine));
    verdict_write(verdict, &text);
    journal_write(&play->simulator.engine->scenario.journal, &(struct journal_filter){0}, &text);
    play->digest = hash_text(play->digest, buffer_text(&text));
    json_decref(verdict);
    buffer_free(&text);
}

/* Returns a hash of all that the server has said. */
static uint64_t play_through(json_t *document)
{
    struct play play = {fuzz_simulator()};
    json_t *scenario = value_ensure(document, "scenario", json_object);
    json_t *steps = json_object_get(document, "steps");
    struct buffer text = {0};
    struct problem problem = {0};
    buffer_add_json(&text, scenario);
    if (simulator_load(&play.simulator, text.data, text.length, &problem)) {
        play.has_rules = play.simulator.engine->scenario.faults.rules.count > 0;
        for (size_t i = 0; i < json_array_size(steps) && i < MAX_STEPS; i++)
            take_step(&play, i, json_array_get(steps, i));
        add_report(&play);
    }
    simulator_free(&play.simulator);
    for (size_t i = 0; i < MAX_STEPS; i++)
        REQUIRE(play.clients[i].play == NULL || play.clients[i].ended);
    free(problem.message);
    buffer_free(&text);
    return play.digest;
}

static void run(const struct buffer *input)
{
    json_t *document = fuzz_document(input->data, input->length);
    if (json_is_object(document)) {
        uint64_t first = play_through(document);
        REQUIRE(play_through(document) == first);
    }
    json_decref(document);
}

const struct target fuzz_engine = {"engine", run, .structured = true};
