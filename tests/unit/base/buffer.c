#include "base/buffer.h"
#include "support/test.h"

TEST(each_real_has_the_fewest_digits_that_keep_it)
{
    static const char *const cases[] = {
        "[0.1,0.30000000000000004,-2.7,1.0,1e100,1234567890123456789]",
        "{\"0.10000000000000001\":\"\\\"0.10000000000000001\",\"\":0.1}",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct buffer text = {0};
        buffer_add_json(&text, test_keep(json_loads(cases[i], 0, NULL)));
        CHECK_TEXT(buffer_text(&text), cases[i]);
        buffer_free(&text);
    }
}
