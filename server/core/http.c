#include "core/http.h"

#include <ctype.h>
#include <event2/http.h>
#include <strings.h>

void http_set_target(struct http_request *request, const char *target)
{
    free(request->path);
    request->path = xstrdup(target);
    char *mark = strchr(request->path, '?');
    request->query = mark != NULL ? mark + 1 : "";
    if (mark != NULL)
        *mark = '\0';
}

void http_add_request_header(struct http_request *request, const char *name, const char *value)
{
    buffer_append(&request->headers, name, strlen(name) + 1);
    buffer_append(&request->headers, value, strlen(value) + 1);
}

bool http_next_header(const struct http_request *request, const char **name, const char **value)
{
    const char *start = buffer_text(&request->headers);
    const char *next = *name == NULL ? start : *value + strlen(*value) + 1;
    if (next >= start + request->headers.length)
        return false;
    *name = next;
    *value = next + strlen(next) + 1;
    return true;
}

/* Most names differ in their first letter, which is much quicker to compare. */
static bool may_be_same_name(const char *name, const char *other)
{
    return (*name | 0x20) == (*other | 0x20);
}

const char *http_header(const struct http_request *request, const char *name)
{
    for (const char *found = NULL, *value = NULL; http_next_header(request, &found, &value);)
        if (may_be_same_name(found, name) && strcasecmp(found, name) == 0)
            return value;
    return NULL;
}

void http_add_header(struct http_response *response, const char *name, const char *value)
{
    struct buffer *headers = &response->headers;
    buffer_add(headers, name);
    buffer_add(headers, ": ");
    size_t start = headers->length;
    buffer_add(headers, value);
    for (size_t i = start; i < headers->length; i++)
        if (iscntrl((unsigned char)headers->data[i]))
            headers->data[i] = ' ';
    buffer_add(headers, "\r\n");
}

static void restart(struct http_response *response, int status, const char *content_type)
{
    http_response_free(response);
    response->status = status;
    http_add_header(response, "Content-Type", content_type);
}

bool http_is_hop_by_hop(const char *name)
{
    static const char *const names[] = {
        "Connection",          "Content-Length",   "Expect", "Keep-Alive",
        "Proxy-Authorization", "Proxy-Connection", "TE",     "Trailer",
        "Transfer-Encoding",   "Upgrade"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (may_be_same_name(name, names[i]) && strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static char *find_header_line(const struct http_response *response, const char *name)
{
    size_t length = strlen(name);
    for (char *line = response->headers.data; line != NULL && *line != '\0';
         line = strchr(line, '\n') + 1)
        if (may_be_same_name(line, name) && strncasecmp(line, name, length) == 0 &&
            line[length] == ':')
            return line;
    return NULL;
}

char *http_response_header(const struct http_response *response, const char *name)
{
    const char *line = find_header_line(response, name);
    if (line == NULL)
        return NULL;
    const char *value = line + strlen(name) + 1;
    value += strspn(value, " ");
    return xstrndup(value, strcspn(value, "\r"));
}

void http_remove_header(struct http_response *response, const char *name)
{
    char *line = find_header_line(response, name);
    if (line == NULL)
        return;
    const char *rest = strchr(line, '\n') + 1;
    memmove(line, rest, strlen(rest) + 1);
    response->headers.length -= (size_t)(rest - line);
}

void http_copy_request(struct http_request *copy, const struct http_request *request)
{
    char *target = xasprintf("%s%s%s", request->path, *request->query ? "?" : "", request->query);
    copy->method = request->method;
    http_set_target(copy, target);
    buffer_append(&copy->headers, request->headers.data, request->headers.length);
    buffer_append(&copy->body, request->body.data, request->body.length);
    free(target);
}

void http_reply_json(struct http_response *response, int status, const json_t *body)
{
    restart(response, status, "application/json");
    buffer_add_json(&response->body, body);
}

void http_reply_text(struct http_response *response, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    restart(response, status, "text/plain; charset=utf-8");
    http_add_header(response, "X-Content-Type-Options", "nosniff");
    buffer_add(&response->body, text);
    free(text);
}

void http_request_free(struct http_request *request)
{
    free(request->path);
    json_decref(request->client_chain);
    buffer_free(&request->headers);
    buffer_free(&request->body);
    *request = (struct http_request){0};
}

void http_response_free(struct http_response *response)
{
    buffer_free(&response->headers);
    buffer_free(&response->body);
    response->status = 0;
}

json_t *url_decode(const char *text, size_t length, bool plus_is_space)
{
    if (memchr(text, '%', length) == NULL && memchr(text, '+', length) == NULL)
        return json_stringn(text, length);
    char *encoded = xstrndup(text, length);
    size_t decoded_length;
    char *decoded = allocated(evhttp_uridecode(encoded, plus_is_space, &decoded_length));
    json_t *string = strlen(decoded) == decoded_length ? json_string(decoded) : NULL;
    free(decoded);
    free(encoded);
    return string;
}

void url_encode(struct buffer *out, const char *text)
{
    char *encoded = allocated(evhttp_encode_uri(text));
    buffer_add(out, encoded);
    free(encoded);
}

bool http_form_each(const char *text, bool (*take)(void *context, json_t *name, json_t *value),
                    void *context)
{
    for (text += strspn(text, "&"); *text != '\0'; text += strspn(text, "&")) {
        size_t name_length = strcspn(text, "=&");
        const char *rest = text + name_length + (text[name_length] == '=');
        size_t value_length = strcspn(rest, "&");
        json_t *name = url_decode(text, name_length, true);
        json_t *value = url_decode(rest, value_length, true);
        bool taken = name != NULL && value != NULL && take(context, name, value);
        json_decref(name);
        json_decref(value);
        if (!taken)
            return false;
        text = rest + value_length;
    }
    return true;
}

static bool keep_first(void *query, json_t *name, json_t *value)
{
    if (json_object_get(query, json_string_value(name)) == NULL)
        json_object_set_nocheck(query, json_string_value(name), value);
    return true;
}

json_t *http_query(const struct http_request *request)
{
    json_t *query = json_object();
    if (http_form_each(request->query, keep_first, query))
        return query;
    json_decref(query);
    return NULL;
}

json_t *http_segments(const struct http_request *request)
{
    json_t *segments = json_array();
    const char *path = request->path;
    for (path += strspn(path, "/"); *path != '\0'; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        if (json_array_append_new(segments, url_decode(path, length, false)) != 0) {
            json_decref(segments);
            return NULL;
        }
        path += length;
    }
    return segments;
}

bool http_status_fits(int status, const char *pattern)
{
    for (int place = 100; place > 0 && *pattern != '*'; place /= 10, pattern++)
        if (*pattern != '0' + status / place % 10 && (*pattern == '\0' || !strchr("xX?", *pattern)))
            return false;
    return *pattern == '\0' || strcmp(pattern, "*") == 0;
}
