#include "base/cidr.h"

#include "base/read.h"
#include "support/test.h"

TEST(a_block_is_an_address_a_slash_and_a_length_that_fits)
{
    static const char *const rows[][3] = {
        {"10.1.2.3/12", "10.1.2.3/12", "10.0.0.0/12"},
        {"255.255.255.255/0", "255.255.255.255/0", "0.0.0.0/0"},
        {"2001:DB8:0::ff/121", "2001:db8::ff/121", "2001:db8::80/121"},
        {"::1/128", "::1/128", "::1/128"},
        {"10.0.0.0/33"},
        {"::/129"},
        {"10.0.0.0/+8"},
        {"10.0.0.0/-0"},
        {"10.0.0.0/"},
        {"10.0.0.0"},
        {"10.0/8"},
        {"/8"},
        {"10.0.0.0/8/8"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        struct cidr block;
        CHECK_INT(cidr_parse_exact(rows[i][0], &block), rows[i][1] != NULL);
        if (rows[i][1] == NULL)
            continue;
        CHECK_TEXT(json_string_value(test_keep(cidr_text(&block))), rows[i][1]);
        CHECK(cidr_parse(rows[i][0], block.family, &block));
        CHECK_TEXT(json_string_value(test_keep(cidr_text(&block))), rows[i][2]);
        CHECK(!cidr_parse(rows[i][0], block.family == AF_INET ? AF_INET6 : AF_INET, &block));
    }
}

TEST(a_block_lies_within_a_wider_one_of_its_own_family)
{
    struct cidr block;
    CHECK(cidr_parse_exact("172.31.0.0/16", &block));
    CHECK(cidr_is_within(&block, WORDS("10.0.0.0/8", "172.17.1.1/12")));
    CHECK(cidr_is_within(&block, WORDS("172.31.0.0/16")));
    CHECK(!cidr_is_within(&block, WORDS("172.16.0.0/13", "172.31.0.0/17", "::/0")));
}
