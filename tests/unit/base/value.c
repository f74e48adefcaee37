#include "base/value.h"
#include "base/buffer.h"
#include "support/test.h"

static json_t *random_text(uint64_t *random)
{
    static const char *const pieces[] = {"a",  "b",  " ",    "~", "/", "\"",
                                         "\\", "\n", "\x7f", "é", ""};
    struct buffer text = {0};
    for (uint64_t left = test_random(random, 4); left > 0; left--) {
        const char *piece = pieces[test_random(random, COUNT(pieces))];
        buffer_append(&text, piece, *piece != '\0' ? strlen(piece) : 1);
    }
    json_t *string = json_stringn(buffer_text(&text), text.length);
    buffer_free(&text);
    return string;
}

static json_t *random_value(uint64_t *random, int depth)
{
    json_t *value = NULL;
    switch (test_random(random, depth > 0 ? 6 : 4)) {
    case 0:
        return test_random(random, 2) ? json_null() : json_boolean(test_random(random, 2));
    case 1:
        return json_integer((json_int_t)test_random(random, 3) - 1);
    case 2:
        return json_real((double)test_random(random, 3) / 2);
    case 3:
        return random_text(random);
    case 4:
        value = json_array();
        break;
    default:
        value = json_object();
    }
    for (uint64_t left = test_random(random, 4); left > 0; left--) {
        json_t *key = random_text(random), *member = random_value(random, depth - 1);
        if (json_is_array(value))
            json_array_append_new(value, member);
        else
            json_object_setn_new(value, json_string_value(key), json_string_length(key), member);
        json_decref(key);
    }
    return value;
}

static const char *text_of(const json_t *value)
{
    struct buffer text = {0};
    buffer_add_json(&text, value);
    test_defer(free, text.data);
    return buffer_text(&text);
}

TEST(a_value_is_written_as_jansson_writes_it)
{
    for (uint64_t random = 1, step = 0; step < 2000; step++) {
        json_t *value = test_keep(random_value(&random, 4));
        char *wanted = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
        CHECK_TEXT(text_of(value), wanted);
        free(wanted);
    }
}

TEST(each_real_has_only_the_digits_that_it_needs)
{
    json_t *reals = test_keep(json_pack("[ff]", 0.1, 0.1 + 0.2));
    CHECK_TEXT(text_of(reals), "[0.1,0.30000000000000004]");
}

TEST(values_are_the_same_if_their_texts_are)
{
    static const char *const values[] = {
        "{a: 1, b: 2}", "{b: 2, a: 1}", "{a: 1}", "{a: 1, c: 2}", "{}",  "[]",  "[1, 2]",
        "[2, 1]",       "[1]",          "[[1]]",  "[{a: 1}]",     "'1'", "1.0", "1",
    };
    for (size_t i = 0; i < COUNT(values); i++) {
        for (size_t j = 0; j < COUNT(values); j++) {
            test_context("%s and %s", values[i], values[j]);
            CHECK_INT(value_is_same(test_json(values[i]), test_json(values[j])), i == j);
        }
        CHECK(!value_is_same(test_json(values[i]), NULL));
    }
}
