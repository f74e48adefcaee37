#include "control/control.h"

#include <openssl/crypto.h>

#include "base/host.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "report/timeline.h"
#include "report/verdict.h"

/* A manual clock goes no further from its start, which keeps its arithmetic far from overflow. */
#define MAX_ELAPSED_MS (1000LL * 365 * 86400 * 1000)

struct control_request {
    struct simulator *simulator;
    struct scenario *scenario;
    const struct http_request *request;
    struct http_response *response;
    const char *name; /* the path's last segment, where the route takes one */
};

static void reply(const struct control_request *control, int status, json_t *body)
{
    http_reply_json(control->response, status, body);
    buffer_add(&control->response->body, "\n");
    json_decref(body);
}

static void reply_problem(const struct control_request *control, int status,
                          struct problem *problem)
{
    reply(control, status,
          json_pack("{so so*}", "error", value_from_bytes(problem->message), "line",
                    problem->line > 0 ? json_integer(problem->line) : NULL));
    free(problem->message);
}

static void refuse(const struct control_request *control, int status, const char *message)
{
    reply(control, status, json_pack("{ss}", "error", message));
}

/* Refuses the request if there is none. */
static bool has_room_for(const struct control_request *control, size_t size)
{
    bool enough = memory_has_room_for_answer(size);
    if (!enough)
        refuse(control, 503, MEMORY_REFUSAL);
    return enough;
}

static void get_health(const struct control_request *control)
{
    reply(control, 200, json_pack("{ss ss}", "status", "ok", "version", RACEWAY_VERSION));
}

/* Returns the query, which has only these keys, or refuses the request and returns NULL. */
static json_t *read_filters(const struct control_request *control, const char *const *keys,
                            uint64_t *after_seq)
{
    json_t *query = http_query(control->request), *known = value_from_texts(keys), *value;
    struct problem problem = {0};
    const char *key;
    json_object_foreach (query, key, value)
        if (!value_has_text(known, key))
            problem_unknown(&problem, NULL, "filter", key, known);
    int64_t after = 0;
    if (query == NULL)
        problem_at(&problem, NULL, "the query is not percent-encoded UTF-8");
    if (!text_to_integer(value_text_or(query, "after", "0"), &after) || after < 0)
        problem_at(&problem, NULL, "after must be the seq of a journal line");
    *after_seq = (uint64_t)after;
    json_decref(known);
    if (problem.message == NULL)
        return query;
    reply_problem(control, 400, &problem);
    json_decref(query);
    return NULL;
}

static void get_journal(const struct control_request *control)
{
    uint64_t after;
    json_t *query = read_filters(
        control, WORDS("call", "object", "caller", "fault", "status", "after"), &after);
    if (query == NULL)
        return;
    struct journal_filter filter = {value_text(query, "call"),   value_text(query, "object"),
                                    value_text(query, "caller"), value_text(query, "fault"),
                                    value_text(query, "status"), after};
    const struct journal *journal = &control->scenario->journal;
    if (has_room_for(control, journal_size(journal, &filter))) {
        control->response->status = 200;
        http_add_header(control->response, "Content-Type", "application/jsonl");
        journal_write(journal, &filter, &control->response->body);
    }
    json_decref(query);
}

static void get_timeline(const struct control_request *control)
{
    uint64_t after;
    json_t *query = read_filters(control, WORDS("after"), &after);
    if (query == NULL)
        return;
    json_decref(query);
    const struct journal_filter filter = {.after_seq = after};
    if (!has_room_for(control, journal_size(&control->scenario->journal, &filter)))
        return;
    control->response->status = 200;
    http_add_header(control->response, "Content-Type", "application/json");
    http_add_header(control->response, "Cache-Control", "no-store");
    timeline_write_update(control->simulator->engine, after, &control->response->body);
}

/* The page states the rest of its policy itself, but this part counts only in a header. */
static void show_page(const struct control_request *control, int status)
{
    control->response->status = status;
    http_add_header(control->response, "Content-Type", "text/html; charset=utf-8");
    http_add_header(control->response, "Content-Security-Policy", "frame-ancestors 'none'");
    http_add_header(control->response, "X-Content-Type-Options", "nosniff");
    timeline_write_live(&control->response->body);
}

static void get_page(const struct control_request *control)
{
    show_page(control, 200);
}

static void get_state(const struct control_request *control)
{
    const struct store *store = &control->scenario->world.store;
    if (has_room_for(control, store_dump_size(store)))
        reply(control, 200, store_dump(store));
}

static void get_verdict(const struct control_request *control)
{
    reply(control, 200, verdict_of(control->simulator->engine));
}

static void load(const struct control_request *control, const struct buffer *text)
{
    struct problem problem = {0};
    if (simulator_load(control->simulator, buffer_text(text), text->length, &problem))
        reply(control, 200, json_object());
    else
        reply_problem(control, 400, &problem);
}

static void put_scenario(const struct control_request *control)
{
    load(control, &control->request->body);
}

static void post_reset(const struct control_request *control)
{
    load(control, &control->simulator->scenario_text);
}

static void post_faults(const struct control_request *control)
{
    const struct buffer *body = &control->request->body;
    struct problem problem = {0};
    json_t *names = json_array();
    if (scenario_add_faults(control->scenario, buffer_text(body), body->length, names, &problem))
        reply(control, 201, json_pack("{sO}", "names", names));
    else
        reply_problem(control, 400, &problem);
    json_decref(names);
}

static void delete_fault(const struct control_request *control)
{
    if (faults_remove(&control->scenario->faults, control->name))
        reply(control, 200, json_object());
    else
        refuse(control, 404, "there is no rule of that name");
}

static void post_signal(const struct control_request *control)
{
    size_t released = faults_signal(&control->scenario->faults, control->name);
    reply(control, 200, json_pack("{sI}", "released", (json_int_t)released));
}

static void post_clock(const struct control_request *control)
{
    struct world *world = &control->scenario->world;
    const struct buffer *body = &control->request->body;
    if (!world->clock.manual) {
        refuse(control, 409,
               "only a scenario with \"clock: manual\" has a clock that can be moved");
        return;
    }
    struct problem problem = {0};
    struct node *root = node_parse(buffer_text(body), body->length, &problem);
    read_keys(root, WORDS("advance"), &problem);
    int64_t step = read_duration(read_required(root, "advance", &problem), 0, &problem);
    node_free(root);
    if (clock_elapsed_ms(&world->clock) + step > MAX_ELAPSED_MS)
        problem_at(&problem, NULL, "the clock cannot move more than 1000 years");
    if (problem.message != NULL) {
        reply_problem(control, 400, &problem);
        return;
    }
    clock_advance(&world->clock, step);
    world_run(world);
    reply(control, 200, json_pack("{sI}", "at_ms", (json_int_t)clock_elapsed_ms(&world->clock)));
}

static void post_cert(const struct control_request *control)
{
    struct world *world = &control->scenario->world;
    const struct buffer *body = &control->request->body;
    struct problem problem = {0};
    struct trust_change change;
    struct node *root = node_parse(buffer_text(body), body->length, &problem);
    read_keys(root, WORDS(TRUST_CHANGE_KEYS), &problem);
    trust_change_read(&change, root, &world->trust, &problem);
    node_free(root);
    if (problem.message != NULL)
        reply_problem(control, 400, &problem);
    else if (trust_change_apply(&change, world))
        reply(control, 200, trust_describe(&world->trust));
    else
        refuse(control, 500,
               "the change is made, but a bundle could not be written; the server's standard error "
               "says why");
    trust_change_free(&change);
}

static const struct control_route {
    const char *method, *resource;
    bool takes_name;
    void (*handle)(const struct control_request *control);
} routes[] = {
    {"GET", "health", false, get_health},     {"GET", "journal", false, get_journal},
    {"GET", "state", false, get_state},       {"GET", "verdict", false, get_verdict},
    {"PUT", "scenario", false, put_scenario}, {"POST", "faults", false, post_faults},
    {"DELETE", "faults", true, delete_fault}, {"POST", "signals", true, post_signal},
    {"POST", "clock", false, post_clock},     {"POST", "reset", false, post_reset},
    {"GET", "timeline", false, get_timeline}, {"POST", "cert", false, post_cert},
};

static const struct control_route page_route = {"GET", "", false, get_page};

static const struct control_route *find_route(json_t *segments)
{
    if (json_array_size(segments) == 1)
        return &page_route;
    for (size_t i = 0; i < COUNT(routes); i++)
        if (text_is(routes[i].resource, json_string_value(json_array_get(segments, 1))) &&
            json_array_size(segments) == 2U + routes[i].takes_name)
            return &routes[i];
    return NULL;
}

static bool has_token(const struct http_request *request, const char *token)
{
    const char *given = text_after(http_header(request, "Authorization"), "Bearer ");
    return given != NULL && strlen(given) == strlen(token) &&
           CRYPTO_memcmp(given, token, strlen(token)) == 0;
}

/* A web page can send requests to loopback, and DNS rebinding can make them look local to it. */
static bool is_from_another_site(const struct http_request *request)
{
    const char *origin = http_header(request, "Origin");
    const char *site = http_header(request, "Sec-Fetch-Site");
    if (site != NULL && !text_is(site, "same-origin") && !text_is(site, "none"))
        return true;
    return origin != NULL && !text_is(text_after(origin, request->tls ? "https://" : "http://"),
                                      http_header(request, "Host"));
}

static bool is_under_loopback_name(const struct http_request *request)
{
    struct host host;
    const char *authority = http_header(request, "Host");
    return authority == NULL || (host_parse(authority, &host) && host_is_loopback(host.name));
}

void control_handle(struct simulator *simulator, const struct http_request *request,
                    struct http_response *response)
{
    json_t *segments = http_segments(request);
    const struct control_route *route = find_route(segments);
    const struct control_request control = {simulator, &simulator->engine->scenario, request,
                                            response,
                                            json_string_value(json_array_get(segments, 2))};
    if (is_from_another_site(request)) {
        refuse(&control, 403, "the control API does not answer pages of another origin");
    } else if (simulator->token != NULL && !has_token(request, simulator->token)) {
        /* A browser cannot send the token by itself. The page holds no data, and asks for it. */
        if (route == &page_route)
            show_page(&control, 401);
        else
            refuse(&control, 401, "send \"Authorization: Bearer $RACEWAY_TOKEN\"");
        http_add_header(response, "WWW-Authenticate", "Bearer");
    } else if (simulator->token == NULL && !is_under_loopback_name(request)) {
        refuse(&control, 403, "the control API answers only with a loopback name as Host");
    } else if (route == NULL) {
        refuse(
            &control, 404,
            "no such path; there are health, journal, timeline, state, verdict, scenario, faults, "
            "faults/NAME, signals/NAME, clock, cert and reset");
    } else if (!text_is(request->method, route->method)) {
        refuse(&control, 405, "this path takes another method; see the Allow header");
        http_add_header(response, "Allow", route->method);
    } else if (request->oversized && request->turned_away != NULL) {
        refuse(&control, 503, request->turned_away);
    } else if (request->oversized) {
        refuse(&control, 413, "the body is larger than 8 MiB");
    } else {
        route->handle(&control);
        world_run(&simulator->engine->scenario.world);
    }
    json_decref(segments);
}
