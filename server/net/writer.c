#include "net/writer.h"

static const struct {
    int status;
    const char *phrase;
} phrases[] = {
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {204, "No Content"},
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
    if (!framing->keep_alive)
        buffer_add(out, "Connection: close\r\n");
    else if (!framing->accepts_chunks)
        buffer_add(out, "Connection: keep-alive\r\n");
    if (streaming) {
        buffer_add(out, framing->accepts_chunks ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
        writer_add_piece(out, &response->body, framing, false);
        return;
    }
    if (has_body) {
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
