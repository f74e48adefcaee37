#include "net/writer.h"

#include <time.h>

static const struct {
    int status;
    const char *phrase;
} phrases[] = {
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {204, "No Content"},
    {206, "Partial Content"},
    {301, "Moved Permanently"},
    {304, "Not Modified"},
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {406, "Not Acceptable"},
    {408, "Request Timeout"},
    {409, "Conflict"},
    {410, "Gone"},
    {412, "Precondition Failed"},
    {413, "Request Entity Too Large"},
    {415, "Unsupported Media Type"},
    {417, "Expectation Failed"},
    {422, "Unprocessable Entity"},
    {429, "Too Many Requests"},
    {431, "Request Header Fields Too Large"},
    {500, "Internal Server Error"},
    {501, "Not Implemented"},
    {502, "Bad Gateway"},
    {503, "Service Unavailable"},
    {504, "Gateway Timeout"},
    {505, "HTTP Version Not Supported"},
};

static const char *phrase_of(int status)
{
    for (size_t i = 0; i < COUNT(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "Status";
}

static bool has_header(const struct http_response *response, const char *name)
{
    char *value = http_response_header(response, name);
    bool found = value != NULL;
    free(value);
    return found;
}

static void add_date(struct buffer *out, time_t now)
{
    static time_t formatted = -1;
    static char line[64];
    if (now != formatted)
        strftime(line, sizeof(line), "Date: %a, %d %b %Y %T GMT\r\n", gmtime(&now));
    formatted = now;
    buffer_add(out, line);
}

void writer_add_response(struct buffer *out, const struct http_response *response,
                         const char *reason, const struct framing *framing, bool streaming)
{
    bool has_body = response->status != 204 && response->status != 304;
    buffer_add(out, "HTTP/1.1 ");
    buffer_add_number(out, response->status);
    buffer_add(out, " ");
    buffer_add(out, reason != NULL ? reason : phrase_of(response->status));
    buffer_add(out, "\r\n");
    buffer_append(out, response->headers.data, response->headers.length);
    if (!has_header(response, "Date"))
        add_date(out, framing->now_us / 1000000);
    if (!framing->keep_alive)
        buffer_add(out, "Connection: close\r\n");
    else if (!framing->accepts_chunks)
        buffer_add(out, "Connection: keep-alive\r\n");
    if (streaming) {
        buffer_add(out, framing->accepts_chunks ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
        writer_add_piece(out, &response->body, framing, false);
        return;
    }
    /* An upstream states the length of what a HEAD leaves out. */
    if (has_body && !(framing->omits_body && has_header(response, "Content-Length"))) {
        buffer_add(out, "Content-Length: ");
        buffer_add_number(out, (long long)response->body.length);
        buffer_add(out, "\r\n");
    }
    buffer_add(out, "\r\n");
    if (has_body && !framing->omits_body)
        buffer_append(out, response->body.data, response->body.length);
}

void writer_add_piece(struct buffer *out, const struct buffer *piece, const struct framing *framing,
                      bool last)
{
    if (framing->omits_body)
        return;
    bool chunked = framing->accepts_chunks && piece->length > 0;
    if (chunked)
        buffer_printf(out, "%zx\r\n", piece->length);
    buffer_append(out, piece->data, piece->length);
    if (chunked)
        buffer_add(out, "\r\n");
    if (last && framing->accepts_chunks)
        buffer_add(out, "0\r\n\r\n");
}
