#include "base/text.h"
#include "base/host.h"
#include "support/test.h"

TEST(durations)
{
    static const struct {
        const char *text;
        int64_t milliseconds;
    } cases[] = {
        {"500ms", 500},
        {"500 ms", 500},
        {"500 MS", 500},
        {"1.5s", 1500},
        {"1.1s", 1100},
        {"1h 30m", 5400000},
        {"2 Minutes", 120000},
        {"0", 0},
        {"0s", 0},
        {"0.1ms", 1},
        {"5", -1},
        {"", -1},
        {"-1s", -1},
        {"1e3s", -1},
        {"0x1s", -1},
        {"1,5s", -1},
        {"1 fortnight", -1},
        {"s", -1},
        {"99999999999999999999d", -1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i].text);
        int64_t milliseconds = -1;
        CHECK_INT(text_to_duration(cases[i].text, &milliseconds), cases[i].milliseconds >= 0);
        CHECK_INT(milliseconds, cases[i].milliseconds);
    }
}

TEST(the_nearest_name)
{
    json_t *names =
        test_json("[elbv2.AddTags, elbv2.RemoveTags, osb.bind, k8s.rolebindings.create]");
    CHECK_TEXT(text_nearest("elbv2.AddTag", names), "elbv2.AddTags");
    CHECK_TEXT(text_nearest("AddTags", names), "elbv2.AddTags");
    CHECK_TEXT(text_nearest("k8s.rolebinding.create", names), "k8s.rolebindings.create");
}

TEST(control_characters_do_not_reach_a_terminal)
{
    struct buffer out = {0};
    text_add_printable(&out, "é\x1b[2J\n\xc2\x9b\u202e\u202c\u2066\u2069\u2026", false);
    CHECK_TEXT(buffer_text(&out), "é\\x1b[2J\\x0a\\x9b\\u202e\\u202c\\u2066\\u2069\u2026");
    buffer_free(&out);
}

TEST(base64_round_trips_and_refuses_what_is_not)
{
    struct buffer encoded = {0}, decoded = {0};
    const char bytes[] = "\0\xff\x10 any bytes";
    for (size_t length = 0; length < sizeof(bytes); length++) {
        base64_encode(&encoded, bytes, length);
        CHECK(base64_decode(&decoded, buffer_text(&encoded)));
        CHECK(decoded.length == length && memcmp(decoded.data, bytes, length) == 0);
        buffer_free(&encoded);
        buffer_free(&decoded);
    }
    static const char *const bad[] = {"YQ", "Y===", "Y=Q=", "YQ==YQ==", "Y Q=", "!!!!"};
    for (size_t i = 0; i < COUNT(bad); i++)
        CHECK(!base64_decode(&decoded, bad[i]) && decoded.length == 0);
    buffer_free(&decoded);
}

TEST(hosts)
{
    static const char *const cases[][2] = {
        {"LocalHost.:80", "localhost 80 loopback"},
        {"[::1]:443", "::1 443 loopback"},
        {"127.9.9.9", "127.9.9.9 -1 loopback"},
        {"127.0.0.1.example.test", "127.0.0.1.example.test -1"},
        {"user@localhost", NULL},
        {"a,DNS:b", NULL},
        {"a:65536", NULL},
        {"[::1", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct host host;
        CHECK_TEXT(host_parse(cases[i][0], &host)
                       ? test_text("%s %d%s", host.name, host.port,
                                   host_is_loopback(host.name) ? " loopback" : "")
                       : NULL,
                   cases[i][1]);
    }
}

TEST(reals_keep_their_value_and_gain_no_digits)
{
    static const char *const cases[] = {"[0.1,2.14,{\"a\":1e100}]", "0.30000000000000004"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct buffer out = {0};
        buffer_add_json(&out, test_json(cases[i]));
        CHECK_TEXT(buffer_text(&out), cases[i]);
        buffer_free(&out);
    }
}

TEST(times)
{
    char text[TIME_TEXT_SIZE];
    CHECK_TEXT(text_from_time(1893456000987654, 0, text), "2030-01-01T00:00:00Z");
    CHECK_TEXT(text_from_time(1893456000087654, 3, text), "2030-01-01T00:00:00.087Z");
    CHECK_TEXT(text_from_time(-1, 6, text), "1969-12-31T23:59:59.999999Z");
}

TEST(characters_are_counted_by_code_point)
{
    CHECK_INT(text_characters(""), 0);
    CHECK_INT(text_characters("aé€😀"), 4);
}

TEST(text_is_cut_between_characters)
{
    CHECK_INT(text_length_within("aé", 9), 3);
    CHECK_INT(text_length_within("aé", 3), 3);
    CHECK_INT(text_length_within("aé", 2), 1);
}
