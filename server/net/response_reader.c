#include "net/response_reader.h"

#include <strings.h>

enum { LLHTTP_SKIP_BODY = 1 };

static int fail(struct response_reader *reader, const char *reason)
{
    reader->failure = reason;
    return -1;
}

static int add_to_head(llhttp_t *parser, struct buffer *part, const char *data, size_t length)
{
    struct response_reader *reader = parser->data;
    reader->head_size += length + 1;
    if (reader->head_size > HTTP_MAX_HEAD)
        return fail(reader, "the answer's headers are larger than 64 KiB");
    buffer_append(part, data, length);
    return 0;
}

static int on_name(llhttp_t *parser, const char *data, size_t length)
{
    return add_to_head(parser, &((struct response_reader *)parser->data)->name, data, length);
}

static int on_value(llhttp_t *parser, const char *data, size_t length)
{
    return add_to_head(parser, &((struct response_reader *)parser->data)->value, data, length);
}

static int on_header(llhttp_t *parser)
{
    struct response_reader *reader = parser->data;
    const char *name = buffer_text(&reader->name);
    if (!http_is_hop_by_hop(name) ||
        (reader->answers_head && strcasecmp(name, "Content-Length") == 0))
        http_add_header(&reader->response, name, buffer_text(&reader->value));
    buffer_truncate(&reader->name, 0);
    buffer_truncate(&reader->value, 0);
    return 0;
}

static int on_headers_complete(llhttp_t *parser)
{
    struct response_reader *reader = parser->data;
    reader->response.status = parser->status_code;
    if (parser->status_code < 100 || parser->status_code == 101)
        return fail(reader, "the answer has no usable status");
    bool has_body = !reader->answers_head && parser->status_code >= 200 &&
                    parser->status_code != 204 && parser->status_code != 304;
    return has_body ? 0 : LLHTTP_SKIP_BODY;
}

static int on_body(llhttp_t *parser, const char *data, size_t length)
{
    struct response_reader *reader = parser->data;
    struct buffer *body = &reader->response.body;
    if (body->length + length > reader->max_body)
        return fail(reader, "the answer is too large");
    /* The next doubling, and the copy that is sent on. */
    if (body->length + length >= body->capacity && !memory_has_room(3 * body->capacity))
        return fail(reader, "Raceway has too little memory left for the answer");
    buffer_append(body, data, length);
    return 0;
}

static int on_message_complete(llhttp_t *parser)
{
    struct response_reader *reader = parser->data;
    if (parser->status_code < 200) {
        http_response_free(&reader->response);
        return on_name(parser, "", 0); /* so that endless interim answers reach the limit */
    }
    reader->keep_alive = llhttp_should_keep_alive(parser);
    reader->state = RESPONSE_COMPLETE;
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
    .on_header_field = on_name,
    .on_header_value = on_value,
    .on_header_value_complete = on_header,
    .on_headers_complete = on_headers_complete,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

void response_reader_start(struct response_reader *reader, bool answers_head, size_t max_body)
{
    *reader = (struct response_reader){.answers_head = answers_head, .max_body = max_body};
    llhttp_init(&reader->parser, HTTP_RESPONSE, &settings);
    reader->parser.data = reader;
}

void response_reader_feed(struct response_reader *reader, const char *data, size_t length)
{
    if (length == 0) {
        llhttp_finish(&reader->parser);
        reader->keep_alive = false;
        return;
    }
    llhttp_errno_t error = llhttp_execute(&reader->parser, data, length);
    if (reader->state == RESPONSE_COMPLETE) {
        reader->keep_alive &= llhttp_get_error_pos(&reader->parser) == data + length;
    } else if (error != HPE_OK) {
        reader->state = RESPONSE_GARBLED;
        if (reader->failure == NULL)
            reader->failure = "the answer is not HTTP/1.1";
    }
}

void response_reader_free(struct response_reader *reader)
{
    buffer_free(&reader->name);
    buffer_free(&reader->value);
    http_response_free(&reader->response);
}
