#include "apis/aws/form.h"

#include "support/harness.h"

static json_t *read_form(const char *form, size_t length, const char **message)
{
    struct http_request request = {0};
    char *problem;
    http_set_target(&request, "/");
    buffer_append(&request.body, form, length);
    json_t *params = test_keep(form_read(&request, NULL, &problem));
    *message = problem != NULL ? test_text("%s", problem) : NULL;
    free(problem);
    http_request_free(&request);
    return params;
}

TEST(forms_become_natural_json)
{
    static const char *const rows[][2] = {
        {"", "{}"},
        {"A=x+y%26z&B=&C", "{A: 'x y&z', B: '', C: ''}"},
        {"A=%zz%4&B=a=b&&%C3%A9=%c3%a9", "{A: '%zz%4', B: a=b, é: é}"},
        {"A.member=x&1=y", "{A: {member: x}, '1': y}"},
        {"A.3.K=c&A.1.K=a&A.2.K=b&A.3.L=d", "{A: [{K: a}, {K: b}, {K: c, L: d}]}"},
        {"A.B.C=1", "{A: {B: {C: '1'}}}"},
        {"A.member.2=b&A.member.1=a", "{A: [a, b]}"},
        {"A.member.1.K=a&A.member.1.L.member.1=b", "{A: [{K: a, L: [b]}]}"},
        {"Filter.1.Value.1=a", "{Filter: [{Value: [a]}]}"},
        {"M.entry.1.key=k&M.entry.1.value=v", "{M: {entry: [{key: k, value: v}]}}"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *message;
        test_context("%s", rows[i][0]);
        CHECK_JSON(read_form(rows[i][0], strlen(rows[i][0]), &message), rows[i][1]);
        CHECK(message == NULL);
    }
}

TEST(a_bad_form_is_told_what_is_wrong)
{
    struct buffer many = {0};
    for (int i = 0; i <= FORM_MAX_PARAMETERS; i++)
        buffer_printf(&many, "a%d=&", i);
    const char *const rows[][2] = {
        {"A=1&A=2", "'A' is given more than once"},
        {"A=1&A.B=2", "'A' is given more than once"},
        {"A.B=1&A=2", "'A' is given more than once"},
        {"A..B=1", "empty part"},
        {"=1", "empty part"},
        {"A.member.2=x", "'A' must be numbered from 1"},
        {"A.member.0=x", "'A' must be numbered from 1"},
        {"A.member.1=x&A.member.01=y", "'A' must be numbered from 1"},
        {"A.member.1=x&A.member.b=y", "'A' must be numbered from 1"},
        {"A.member.b=y&A.member.1=x", "'A' must be numbered from 1"},
        {"A.member.99999999999999999999=x", "'A' must be numbered from 1"},
        {"a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a=1", "more than 16 parts"},
        {test_text("%0257d=1", 0), "longer than 256 bytes"},
        {"A.1.B.2=x", "'B' must be numbered from 1"},
        {"A.9999=x&B.9999=x", "'B' must be numbered from 1"},
        {"%ff=a", "UTF-8"},
        {"A=%ff", "UTF-8"},
        {"A=%00", "NUL"},
        {many.data, "more than 10000 parameters"},
    };
    const char *message;
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%.60s", rows[i][0]);
        read_form(rows[i][0], strlen(rows[i][0]), &message);
        CHECK_CONTAINS(message, rows[i][1]);
    }
    read_form("A=1\0&B=2", 8, &message);
    CHECK_CONTAINS(message, "NUL");
    buffer_free(&many);
}

static json_t *random_value(uint64_t *seed, int depth, bool object)
{
    static const char *const texts[] = {"", "a", "a b+c", "&=%.", "é✓", "member", "1", "<\r\n>"};
    static const char *const keys[] = {"A", "Key", "Value", "entry", "a b", "é&="};
    if (!object && (depth == 0 || test_random(seed, 3) == 0))
        return json_string(texts[test_random(seed, COUNT(texts))]);
    json_t *value = object || test_random(seed, 2) == 0 ? json_object() : json_array();
    for (uint64_t left = 1 + test_random(seed, depth == 1 ? 12 : 3); left > 0; left--) {
        json_t *member = random_value(seed, depth - 1, false);
        if (json_is_array(value))
            json_array_append_new(value, member);
        else
            json_object_set_new(value, keys[test_random(seed, COUNT(keys))], member);
    }
    return value;
}

TEST(what_is_written_is_read_back)
{
    for (uint64_t round = 1; round <= 300; round++) {
        uint64_t seed = round;
        json_t *value = test_keep(random_value(&seed, 4, true));
        struct buffer form = {0};
        const char *message;
        form_write(&form, value);
        test_context("%s", buffer_text(&form));
        CHECK(json_equal(read_form(form.data, form.length, &message), value));
        CHECK(message == NULL);
        buffer_free(&form);
    }
}
