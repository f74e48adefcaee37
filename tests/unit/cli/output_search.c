#include "cli/supervisor/output_search.h"
#include "support/test.h"

TEST(text_is_found_across_wraps_colours_and_reads)
{
    static const struct {
        const char *output;
        bool found;
    } cases[] = {
        {"Error: tags: TargetGroupNotFound", true},
        {"\x1b[31m│\x1b[0m \x1b[1mError: tags:\r\n\x1b[31m│\x1b[0m TargetGroup\nNotFound: gone",
         true},
        {"tags: \x1b]8;;http://x\x1b\\TargetGroupNotFound\x1b]8;;\a", true},
        {"tags: \x1b(BTargetGroupNotFound", true},
        {"tags: no TargetGroupNotFound", false},
        {"tags: TargetGroupNotFoun", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (uint64_t seed = 0; seed < 50; seed++) {
            test_context("%s, seed %d", cases[i].output, (int)seed);
            struct output_search search;
            CHECK(output_search_start(&search, "tags: TargetGroupNotFound"));
            uint64_t random = seed;
            for (const char *rest = cases[i].output; *rest != '\0';) {
                size_t length = strnlen(rest, 1 + test_random(&random, 9));
                output_search_feed(&search, rest, length);
                rest += length;
            }
            CHECK_INT(search.found, cases[i].found);
            output_search_free(&search);
        }
    }
}
