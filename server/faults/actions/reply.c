/* reply: answer with the API's own error, or with exact bytes. */
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "faults/pipeline.h"

struct reply_settings {
    json_t *codes; /* API name to the error code as that API spells it; NULL for exact bytes */
    char *message;
    struct http_response exact;
    bool commits;
};

static void read_code(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct reply_settings *settings = rule->settings;
    const char *code = read_text(node, reader->problem);
    settings->codes = json_object();
    for (size_t i = 0; code != NULL && i < reader->services->count; i++) {
        const struct service *service = &reader->services->all[i];
        if (!matcher_reaches(&rule->matcher, reader, i))
            continue;
        json_t *known = value_from_texts(WORDS(API_ERROR_DUPLICATE));
        service->api->list_errors(known);
        const char *nearest = text_nearest(code, known);
        if (strcasecmp(nearest, code) == 0) {
            json_object_set_new(settings->codes, service->api->name, json_string(nearest));
        } else {
            char *what = xasprintf("%s error code", service->api->name);
            problem_unknown(reader->problem, node, what, code, known);
            free(what);
        }
        json_decref(known);
    }
}

static bool is_header_name(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789!#$%&'*+-.^_`|~";
    return *name != '\0' && name[strspn(name, allowed)] == '\0';
}

static void read_headers(struct http_response *response, const struct node *headers,
                         struct problem *problem)
{
    if (!node_is_null(headers) && headers->type != NODE_MAPPING) {
        problem_at(problem, headers, "headers must map names to values");
        return;
    }
    NODE_EACH (header, headers) {
        const char *value = read_text(header, problem);
        if (!is_header_name(header->key))
            problem_at(problem, header, "\"%s\" cannot be a header's name", header->key);
        else if (strcasecmp(header->key, "Content-Length") == 0 ||
                 strcasecmp(header->key, "Transfer-Encoding") == 0)
            problem_at(problem, header, "%s follows from the body; for a short body use cut",
                       header->key);
        else if (value != NULL && strpbrk(value, "\r\n") != NULL)
            problem_at(problem, header, "a header's value cannot hold a line break");
        else
            http_add_header(response, header->key, value != NULL ? value : "");
    }
}

static void read_body(struct http_response *response, const struct node *node,
                      struct problem *problem)
{
    const struct node *body = node_get(node, "body");
    if (body == NULL)
        return;
    if (body->type == NODE_SCALAR) {
        buffer_add(&response->body, body->text);
    } else {
        json_t *value = node_to_json(body);
        buffer_add_json(&response->body, value);
        json_decref(value);
        if (node_get(node_get(node, "headers"), "Content-Type") == NULL)
            http_add_header(response, "Content-Type", "application/json");
    }
    if (response->body.length > 0 && (response->status == 204 || response->status == 304))
        problem_at(problem, body, "a %d response cannot have a body", response->status);
}

static void read_reply(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct reply_settings *settings = rule->settings;
    struct problem *problem = reader->problem;
    read_keys(node, WORDS("error", "message", "status", "headers", "body", "commit"), problem);
    const struct node *error = node_get(node, "error"), *status = node_get(node, "status");
    const char *message = read_text(node_get(node, "message"), problem);
    settings->message = message != NULL ? xstrdup(message) : NULL;
    settings->exact.status = (int)read_integer(status, 200, 599, 500, problem);
    read_headers(&settings->exact, node_get(node, "headers"), problem);
    read_body(&settings->exact, node, problem);
    if (node_is_null(error) == node_is_null(status))
        problem_at(problem, node, "reply needs either error or status");
    else if (!node_is_null(error) && node_get(node, "body") != NULL)
        problem_at(problem, node, "body goes with status; with error, give a message");
    else if (!node_is_null(error))
        read_code(rule, error, reader);
    else if (message != NULL)
        problem_at(problem, node, "message goes with error; with status, give a body");

    const struct node *commit = node_get(node, "commit");
    if (commit != NULL && (commit->type == NODE_MAPPING || window_is_short_form(commit))) {
        if (commit->type == NODE_MAPPING)
            read_keys(commit, WORDS(WINDOW_KEYS), problem);
        window_plan_require(&rule->window, commit, reader);
        settings->commits = true;
    } else {
        settings->commits = read_bool(commit, false, problem);
    }
}

static void release_reply(void *value)
{
    struct reply_settings *settings = value;
    json_decref(settings->codes);
    free(settings->message);
    http_response_free(&settings->exact);
}

static void decide_commit(struct match *match)
{
    const struct reply_settings *settings = match->rule->settings;
    match->pipeline->skips_handler = !settings->commits;
    match->pipeline->answers_early = match->rule->window.type != WINDOW_NONE;
}

static void answer(struct match *match)
{
    const struct reply_settings *settings = match->rule->settings;
    const struct http_response *exact = &settings->exact;
    struct call *call = &match->pipeline->call;
    http_response_free(&call->response);
    call->error = NULL;
    call->streaming = false;
    const char *code = value_text(settings->codes, call->api->name);
    if (code != NULL) {
        call->api->refuse(call, code, settings->message);
    } else {
        call->response.status = exact->status;
        buffer_append(&call->response.body, exact->body.data, exact->body.length);
    }
    buffer_append(&call->response.headers, exact->headers.data, exact->headers.length);
}

const struct action reply_action = {
    .name = "reply",
    .settings_size = sizeof(struct reply_settings),
    .read = read_reply,
    .release = release_reply,
    .claim = decide_commit,
    .answer = answer,
};
