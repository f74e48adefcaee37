#include "support/toy.h"

#include "base/text.h"
#include "core/feed.h"
#include "core/ids.h"
#include "core/work.h"

struct toy {
    struct world *world;
    struct collection *things;
};

struct toy_call {
    struct feed feed;
    struct call *call;
};

static const struct {
    const char *code;
    int status;
} errors[] = {{"Missing", 404}, {"Exists", 409},    {"InUse", 409},
              {"Busy", 503},    {"Malformed", 400}, {API_ERROR_UNAVAILABLE, 503}};

static void refuse(struct call *call, const char *code, const char *message)
{
    size_t i = 0;
    while (!text_is(errors[i].code, text_is(code, API_ERROR_DUPLICATE) ? "Exists" : code))
        i++;
    call->error = errors[i].code;
    json_t *body = json_pack("{ss ss*}", "error", call->error, "message", message);
    http_reply_json(&call->response, errors[i].status, body);
    json_decref(body);
}

static void change(struct toy *toy, const char *name, json_t *fields)
{
    json_t *thing = json_copy(record_value(store_get(toy->things, name)));
    json_object_update(thing, fields);
    if (thing != NULL)
        store_put(toy->things, name, thing);
}

static void finish_starting(void *state, json_t *name, const struct work_outcome *outcome)
{
    json_t *fields = json_pack("{ss ss*}", "state", outcome->failed ? "broken" : "ready", "why",
                               outcome->message);
    change(state, json_string_value(name), fields);
    json_decref(fields);
}

static void create(struct call *call, struct toy *toy, const char *name)
{
    if (store_get(toy->things, name) != NULL) {
        refuse(call, "Exists", NULL);
        return;
    }
    char id[ID_UUID_SIZE];
    json_t *thing = json_pack("{ss ss}", "state", "starting", "id",
                              id_uuid(id_of(toy->world, toy->things, name), id));
    json_object_update(thing, call->params);
    http_reply_json(&call->response, 201, store_put(toy->things, name, thing)->value);
    work_start(toy->world, finish_starting, toy, json_string(name), 0);
}

static void get(struct call *call, struct toy *toy, const char *name UNUSED)
{
    for (size_t i = 0; i < call->object_count && call->error == NULL; i++) {
        const struct record *thing = view_get(&call->view, toy->things, call->objects[i].name);
        if (thing != NULL)
            http_reply_json(&call->response, 200, thing->value);
        else
            refuse(call, "Missing", NULL);
    }
}

static void update(struct call *call, struct toy *toy, const char *name)
{
    get(call, toy, name);
    if (call->error == NULL)
        change(toy, name, call->params);
}

static void delete (struct call *call, struct toy *toy, const char *name)
{
    const char *user = value_text(call->params, "user");
    struct view references = call_view_as(call, OBSERVER_REFERENCES);
    if (user != NULL && view_get(&references, toy->things, user) != NULL) {
        refuse(call, "InUse", NULL);
        return;
    }
    store_delete(toy->things, name);
    call->response.status = 204;
}

static void list(struct call *call, struct toy *toy, const char *name UNUSED)
{
    json_t *names = json_array();
    for (struct scan scan = view_scan(&call->view, toy->things, ""); scan_next(&scan);)
        json_array_append_new(names, json_string(scan.name));
    http_reply_json(&call->response, 200, names);
    json_decref(names);
}

static void send_event(struct feed *feed, const struct feed_event *event)
{
    struct call *call = CONTAINER(feed, struct toy_call, feed)->call;
    buffer_printf(&call->response.body, "%s:%s ", event->name,
                  value_text_or(record_value(event->after), "state", "gone"));
    call_flush(call);
}

static void watch(struct call *call, struct toy *toy, const char *name UNUSED)
{
    struct toy_call *detail = call->detail;
    *detail =
        (struct toy_call){{send_event, "", true, toy->world->store.revision, call->caller}, call};
    feed_open(&detail->feed, toy->things);
    call->response.status = 200;
    call->streaming = true;
}

static const struct operation {
    const char *name, *method, *query;
    bool named;
    enum effect effect;
    void (*handle)(struct call *call, struct toy *toy, const char *name);
} operations[] = {
    {"toy.create", "POST", "", true, EFFECT_CREATE, create},
    {"toy.update", "PUT", "", true, EFFECT_UPDATE, update},
    {"toy.get", "GET", "", true, EFFECT_READ, get},
    {"toy.peek", "GET", "peek", true, EFFECT_READ, get},
    {"toy.delete", "DELETE", "", true, EFFECT_DELETE, delete},
    {"toy.list", "GET", "", false, EFFECT_READ, list},
    {"toy.watch", "GET", "watch", false, EFFECT_READ, watch},
};

static const struct operation *operation_named(const char *name)
{
    size_t i = 0;
    while (!text_is(operations[i].name, name))
        i++;
    return &operations[i];
}

static void decode(struct call *call)
{
    const struct http_request *request = &call->request;
    for (size_t i = 0; i < COUNT(operations); i++) {
        if (text_is(operations[i].method, request->method) &&
            text_is(operations[i].query, request->query) &&
            operations[i].named == (request->path[1] != '\0')) {
            call_name(call, "toy", operations[i].name + strlen("toy."), NULL);
            call->effect = operations[i].effect;
        }
    }
    call->cached = !text_is(request->query, "peek");
    call->params = json_loads(request->body.length > 0 ? request->body.data : "{}", 0, NULL);
    call->caller = xstrdup(value_text_or(call->params, "as", "someone"));
    char *names = xstrdup(request->path + 1), *rest = names;
    for (const char *name; (name = strsep(&rest, ",")) != NULL;)
        call_concerns(call, ((struct toy *)call->state)->things, name);
    free(names);
    if (call->operation[0] == '\0' || call->params == NULL)
        refuse(call, "Malformed", NULL);
}

static void handle(struct call *call)
{
    operation_named(call->operation)->handle(call, call->state, call->objects[0].name);
}

static void release(struct call *call)
{
    feed_close(&((struct toy_call *)call->detail)->feed);
}

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    read_keys(settings, WORDS("colour"), problem);
    struct toy *toy = NEW(struct toy);
    *toy = (struct toy){world, store_collection(&world->store, "toy.things")};
    return toy;
}

static void list_operations(void *state UNUSED, json_t *names)
{
    for (size_t i = 0; i < COUNT(operations); i++)
        json_array_append_new(names, json_string(operations[i].name));
}

static void list_errors(json_t *codes)
{
    for (size_t i = 0; i < COUNT(errors); i++)
        json_array_append_new(codes, json_string(errors[i].code));
}

static void list_kinds(void *state UNUSED, json_t *kinds)
{
    json_array_append_new(kinds, json_string("toy.things"));
}

static void list_findings(json_t *ids)
{
    json_array_append_new(ids, json_string("toy.broken"));
}

static void audit(void *state, json_t *findings)
{
    for (struct scan scan = view_scan(NULL, ((struct toy *)state)->things, ""); scan_next(&scan);)
        if (text_is(value_text(scan.record->value, "state"), "broken"))
            api_add_finding(findings, "toy.broken", FINDING_WARNING, scan.name, "was left broken");
}

static char *compose(void *state UNUSED, const char *name, json_t *with,
                     const struct call *beside UNUSED, struct http_request *request)
{
    if (value_text(with, "name") == NULL)
        return xstrdup("with needs a name");
    request->method = operation_named(name)->method;
    http_set_target(request, test_text("/%s", value_text(with, "name")));
    buffer_add_json(&request->body, with);
    return NULL;
}

static void describe(void *state, json_t *variables, json_t *files UNUSED)
{
    json_object_set_new(variables, "TOY_URL",
                        json_string(((struct toy *)state)->world->endpoint.url));
}

static const struct api toy_api = {
    .name = "toy",
    .detail_size = sizeof(struct toy_call),
    .start = start,
    .stop = free,
    .decode = decode,
    .handle = handle,
    .refuse = refuse,
    .release = release,
    .list_operations = list_operations,
    .list_errors = list_errors,
    .list_kinds = list_kinds,
    .list_findings = list_findings,
    .compose = compose,
    .describe = describe,
    .audit = audit,
};

const struct api *const toy_apis[] = {&toy_api, NULL};
