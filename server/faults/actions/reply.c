/* reply: answer with the API's own error, or with exact bytes. */
#include "base/escape.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/notes.h"
#include "faults/pipeline.h"
#include "faults/placeholders.h"

struct reply_settings {
    json_t *codes; /* API name to the error code as that API spells it; NULL for exact bytes */
    char *message;
    int status;
    json_t *headers;
    json_t *body; /* text to send as it is, a value to send as JSON, or NULL */
    placeholder_writer *write_in_body;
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

static void read_headers(struct reply_settings *settings, const struct node *headers,
                         struct problem *problem)
{
    settings->headers = json_object();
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
            json_object_set_new(settings->headers, header->key, json_string(value ? value : ""));
    }
}

/* What a client has sent must not break out of the JSON or XML that it is put into. */
static placeholder_writer *writer_for(const char *content_type, const char *body)
{
    char first = body[strspn(body, " \t\r\n")];
    if (content_type != NULL ? strcasestr(content_type, "json") != NULL
                             : first == '{' || first == '[')
        return escape_json;
    if (content_type != NULL ? strcasestr(content_type, "xml") || strcasestr(content_type, "html")
                             : first == '<')
        return escape_xml;
    return buffer_add;
}

static void read_body(struct reply_settings *settings, const struct node *node,
                      struct problem *problem)
{
    const struct node *body = node_get(node, "body");
    const struct node *content_type = node_get(node_get(node, "headers"), "Content-Type");
    if (body == NULL)
        return;
    bool is_text = body->type == NODE_SCALAR;
    settings->body = is_text ? json_string(body->text) : node_to_json(body);
    if (is_text)
        settings->write_in_body = writer_for(read_text(content_type, problem), body->text);
    else if (content_type == NULL)
        json_object_set_new(settings->headers, "Content-Type", json_string("application/json"));
    if ((!is_text || *body->text != '\0') && (settings->status == 204 || settings->status == 304))
        problem_at(problem, body, "a %d response cannot have a body", settings->status);
}

static void read_reply(struct rule *rule, const struct node *node, struct rule_reader *reader)
{
    struct reply_settings *settings = rule->settings;
    struct problem *problem = reader->problem;
    read_keys(node, WORDS("error", "message", "status", "headers", "body", "commit"), problem);
    const struct node *error = node_get(node, "error"), *status = node_get(node, "status");
    const char *message = read_text(node_get(node, "message"), problem);
    settings->message = message != NULL ? xstrdup(message) : NULL;
    settings->status = (int)read_integer(status, 200, 599, 500, problem);
    read_headers(settings, node_get(node, "headers"), problem);
    read_body(settings, node, problem);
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
    json_decref(settings->headers);
    json_decref(settings->body);
}

static void decide_commit(struct match *match)
{
    const struct reply_settings *settings = match->rule->settings;
    match->pipeline->skips_handler = !settings->commits;
    match->pipeline->answers_early = match->rule->window.type != WINDOW_NONE;
}

static void answer_with_error(struct call *call, const char *code, const char *message,
                              struct placeholders *placeholders)
{
    struct buffer filled = {0};
    if (message != NULL)
        placeholders_fill_text(placeholders, message, buffer_add, &filled);
    call_refuse(call, code, message != NULL ? buffer_text(&filled) : NULL);
    buffer_free(&filled);
}

static void answer_with_status(struct call *call, const struct reply_settings *settings,
                               struct placeholders *placeholders)
{
    http_response_free(&call->response);
    call->streaming = false;
    call->response.status = settings->status;
    if (json_is_string(settings->body)) {
        placeholders_fill_text(placeholders, json_string_value(settings->body),
                               settings->write_in_body, &call->response.body);
    } else if (settings->body != NULL) {
        json_t *filled = placeholders_fill(placeholders, settings->body);
        buffer_add_json(&call->response.body, filled);
        json_decref(filled);
    }
}

static void add_headers(struct call *call, json_t *headers, struct placeholders *placeholders)
{
    const char *name;
    json_t *value;
    json_object_foreach (headers, name, value) {
        struct buffer filled = {0};
        placeholders_fill_text(placeholders, json_string_value(value), buffer_add, &filled);
        http_add_header(&call->response, name, buffer_text(&filled));
        buffer_free(&filled);
    }
}

static void answer(struct match *match)
{
    const struct reply_settings *settings = match->rule->settings;
    struct call *call = &match->pipeline->call;
    struct placeholders placeholders = {match->pipeline->faults->services, call,
                                        match_object(match)->name};
    const char *code = value_text(settings->codes, call->api->name);
    call->error = NULL;
    if (code != NULL)
        answer_with_error(call, code, settings->message, &placeholders);
    else
        answer_with_status(call, settings, &placeholders);
    add_headers(call, settings->headers, &placeholders);
    if (placeholders.missing != NULL)
        world_note(call->world, NOTE_FAULT_NOT_MADE,
                   "Rule %s could not fill in ${request.%s}, because the request has no such value",
                   match->rule->name, placeholders.missing);
    placeholders_free(&placeholders);
}

const struct action reply_action = {
    .name = "reply",
    .settings_size = sizeof(struct reply_settings),
    .read = read_reply,
    .release = release_reply,
    .claim = decide_commit,
    .answer = answer,
};
