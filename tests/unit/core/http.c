#include "core/http.h"
#include "support/test.h"

TEST(targets_decode_or_are_refused)
{
    static const struct {
        const char *target, *segments, *query;
    } cases[] = {
        {"/a//b%2Fc/d+e/", "[a, b/c, d+e]", "{}"},
        {"/?x=1+2&&y&x=3&%C3%A9=%3D", "[]", "{x: 1 2, y: '', é: '='}"},
        {"/%00?x=%00", NULL, NULL},
        {"/%ff?%ff=1", NULL, NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].target);
        struct http_request request = {0};
        http_set_target(&request, cases[i].target);
        json_t *segments = test_keep(http_segments(&request)),
               *query = test_keep(http_query(&request));
        if (cases[i].segments == NULL) {
            CHECK(segments == NULL && query == NULL);
        } else {
            CHECK_JSON(segments, cases[i].segments);
            CHECK_JSON(query, cases[i].query);
        }
        http_request_free(&request);
    }
}

TEST(a_header_value_cannot_start_another_header)
{
    struct http_response response = {0};
    http_add_header(&response, "Echo", "a\r\nSet-Cookie: b");
    CHECK_TEXT(buffer_text(&response.headers), "Echo: a  Set-Cookie: b\r\n");
    http_response_free(&response);
}
