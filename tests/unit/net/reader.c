#include "net/reader.h"
#include "support/test.h"

/* Feeds the bytes in pieces of random sizes, and describes what comes out. */
static const char *read_all(const char *bytes, uint64_t random)
{
    struct reader reader = {0};
    struct buffer out = {0};
    reader_reset(&reader);
    for (size_t left = strlen(bytes); left > 0 && reader.state != READER_FAILED;) {
        size_t used = reader_feed(&reader, bytes, 1 + test_random(&random, left));
        bytes += used;
        left -= used;
        if (reader.state != READER_HAS_REQUEST)
            continue;
        buffer_printf(&out, "%s %s ", reader.request.method, buffer_text(&reader.target));
        for (const char *name = NULL, *value = NULL;
             http_next_header(&reader.request, &name, &value);)
            buffer_printf(&out, "%s=%s ", name, value);
        buffer_printf(&out, "[%s]%s;", buffer_text(&reader.request.body),
                      reader.keep_alive ? "" : " last");
        if (reader.request.oversized)
            break;
        reader_reset(&reader);
    }
    if (reader.state == READER_FAILED)
        buffer_printf(&out, "%d", reader.failure_status);
    reader_free(&reader);
    char *text = buffer_take(&out);
    test_defer(free, text);
    return text;
}

TEST(how_bytes_are_split_changes_nothing)
{
    const char *cases[][2] = {
        {"GET /a?b HTTP/1.1\r\nHost: h\r\nA:  x y \r\nEmpty:\r\nB: z\r\n\r\nGET /c "
         "HTTP/1.0\r\n\r\n",
         "GET /a?b Host=h A=x y Empty= B=z [];GET /c [] last;"},
        {"PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: "
         "chunked\r\n\r\n2\r\nab\r\n1;x=y\r\nc\r\n0\r\nT: "
         "v\r\n\r\n"
         "\r\nPOST / HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\nd",
         "PUT / Host=h Transfer-Encoding=chunked [abc];POST / Host=h Content-Length=1 [d];"},
        {"POST / HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: "
         "2\r\n\r\nab"
         "GET / HTTP/1.1\r\nHost: h\r\n\r\n",
         "POST / Host=h Connection=Upgrade Upgrade=h2c Content-Length=2 [ab];GET / Host=h [];"},
        {"PUT / HTTP/1.1\r\nHost: h\r\nContent-Length: 8388609\r\n\r\nabc",
         "PUT / Host=h Content-Length=8388609 [] last;"},
        {"PUT / HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
         "400"},
        {"PUT / HTTP/1.1\r\nHost: h\r\nExpect: miracles\r\n\r\n", "417"},
        {"GET / HTTP/1.1\r\nX-Host: h\r\n\r\n", "400"},
        {"GET / HTTP/1.0\r\nHost: h\r\nhost: h\r\n\r\n", "400"},
        {"GET / HTTP/2.0\r\n\r\n", "505"},
        {"hello\r\n", "400"},
        {test_text("GET / HTTP/1.1\r\nHost: h\r\nA: %070000d\r\n\r\n", 0), "431"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        for (uint64_t seed = 0; seed < 100; seed++)
            if (!CHECK_TEXT(read_all(cases[i][0], seed), cases[i][1]))
                break;
}
