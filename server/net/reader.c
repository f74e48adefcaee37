#include "net/reader.h"

#include <strings.h>

/* Saves growing the buffer for the headers that most clients send. */
enum { USUAL_HEADERS_SIZE = 900 };

static int fail(struct reader *reader, int status, const char *reason)
{
    reader->failure_status = status;
    reader->failure = reason;
    return -1;
}

static int add_to_head(llhttp_t *parser, struct buffer *part, const char *data, size_t length)
{
    struct reader *reader = parser->data;
    reader->head_size += length;
    if (reader->head_size > HTTP_MAX_HEAD)
        return fail(reader, 431, "the request line and headers are larger than 64 KiB");
    /* Trailers count towards the limit, and are dropped. */
    if (!reader->head_complete)
        buffer_append(part, data, length);
    return 0;
}

static int on_message_begin(llhttp_t *parser)
{
    ((struct reader *)parser->data)->begun = true;
    return 0;
}

static int on_url(llhttp_t *parser, const char *data, size_t length)
{
    struct reader *reader = parser->data;
    buffer_reserve(&reader->request.headers, USUAL_HEADERS_SIZE);
    return add_to_head(parser, &reader->target, data, length);
}

static int on_header_piece(llhttp_t *parser, const char *data, size_t length)
{
    return add_to_head(parser, &((struct reader *)parser->data)->request.headers, data, length);
}

static int on_header_value_complete(llhttp_t *parser)
{
    struct buffer *headers = &((struct reader *)parser->data)->request.headers;
    while (headers->length > 0 && (headers->data[headers->length - 1] == ' ' ||
                                   headers->data[headers->length - 1] == '\t'))
        headers->length--;
    return on_header_piece(parser, "", 1);
}

static inline bool ends_with_name(const struct buffer *headers, const char *name)
{
    size_t length = strlen(name), start = headers->length - length;
    return headers->length >= length && (start == 0 || headers->data[start - 1] == '\0') &&
           strcasecmp(headers->data + start, name) == 0;
}

static int on_header_name_complete(llhttp_t *parser)
{
    struct reader *reader = parser->data;
    reader->hosts += ends_with_name(&reader->request.headers, "Host");
    reader->has_expect |= ends_with_name(&reader->request.headers, "Expect");
    return on_header_piece(parser, "", 1);
}

/* The API gets the request without its body, to refuse it in its own words. */
void reader_give_up_on_body(struct reader *reader)
{
    buffer_free(&reader->request.body);
    reader->request.oversized = true;
    reader->state = READER_HAS_REQUEST;
}

static int give_up_on_body(struct reader *reader)
{
    reader_give_up_on_body(reader);
    return -1;
}

static size_t max_body(const struct reader *reader)
{
    return reader->takes_large_bodies ? HTTP_MAX_FORWARDED_BODY : HTTP_MAX_BODY;
}

static int on_headers_complete(llhttp_t *parser)
{
    struct reader *reader = parser->data;
    reader->head_complete = true;
    reader->request.method = llhttp_method_name((llhttp_method_t)parser->method);
    reader->accepts_chunks = parser->http_major == 1 && parser->http_minor == 1;
    if (parser->http_major != 1)
        return fail(reader, 505, "only HTTP/1.0 and HTTP/1.1 are spoken here");
    /* RFC 9112, section 3.2. */
    if (reader->hosts > 1 || (reader->hosts == 0 && reader->accepts_chunks))
        return fail(reader, 400, "an HTTP/1.1 request needs exactly one Host header");
    if ((parser->flags & F_CONTENT_LENGTH) && parser->content_length > max_body(reader))
        return give_up_on_body(reader);
    const char *expect = reader->has_expect && reader->accepts_chunks
                             ? http_header(&reader->request, "Expect")
                             : NULL;
    if (expect != NULL && strcasecmp(expect, "100-continue") != 0)
        return fail(reader, 417, "the only expectation understood here is 100-continue");
    if (expect != NULL)
        reader->state = READER_WANTS_CONTINUE;
    return 0;
}

static int on_body(llhttp_t *parser, const char *data, size_t length)
{
    struct reader *reader = parser->data;
    if (reader->request.body.length + length > max_body(reader))
        return give_up_on_body(reader);
    buffer_append(&reader->request.body, data, length);
    return 0;
}

static int on_message_complete(llhttp_t *parser)
{
    struct reader *reader = parser->data;
    reader->keep_alive = llhttp_should_keep_alive(parser);
    reader->state = READER_HAS_REQUEST;
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
    .on_message_begin = on_message_begin,
    .on_url = on_url,
    .on_header_field = on_header_piece,
    .on_header_field_complete = on_header_name_complete,
    .on_header_value = on_header_piece,
    .on_header_value_complete = on_header_value_complete,
    .on_headers_complete = on_headers_complete,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

size_t reader_feed(struct reader *reader, const char *data, size_t length)
{
    reader->state = READER_WANTS_MORE;
    llhttp_errno_t error = llhttp_execute(&reader->parser, data, length);
    if (error == HPE_PAUSED)
        return (size_t)(llhttp_get_error_pos(&reader->parser) - data);
    if (error != HPE_OK && !reader->request.oversized) {
        reader->state = READER_FAILED;
        if (reader->failure == NULL)
            fail(reader, 400, llhttp_get_error_reason(&reader->parser));
    }
    return length;
}

size_t reader_size(const struct reader *reader)
{
    return reader->target.capacity + reader->request.headers.capacity + reader->request.body.length;
}

void reader_reset(struct reader *reader)
{
    http_request_free(&reader->request);
    if (reader->target.capacity > USUAL_HEADERS_SIZE)
        buffer_free(&reader->target);
    struct buffer target = reader->target;
    buffer_truncate(&target, 0);
    *reader = (struct reader){.target = target};
    llhttp_init(&reader->parser, HTTP_REQUEST, &settings);
    reader->parser.data = reader;
}

void reader_free(struct reader *reader)
{
    http_request_free(&reader->request);
    buffer_free(&reader->target);
}
