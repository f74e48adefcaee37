#include "apis/aws/xml.h"

#include "support/harness.h"

TEST(json_becomes_xml_and_text_stays_text)
{
    static const char *const rows[][2] = {
        {"{A: 1, B: true, C: x, D: ''}", "<A>1</A><B>true</B><C>x</C><D></D>"},
        {"{A: [], B: [x, {C: y}]}", "<A></A><B><member>x</member><member><C>y</C></member></B>"},
        {"{M: {entry: [{key: k}]}}", "<M><entry><key>k</key></entry></M>"},
        {"{A: '</A>&amp;]]>'}", "<A>&lt;/A&gt;&amp;amp;]]&gt;</A>"},
        {"{A: \"a\\r\\n\\tb\"}", "<A>a&#13;\n\tb</A>"},
        {"{A: \"\\x01\\uFFFF\\uFB01é\"}", "<A>\uFFFD\uFFFD\uFB01é</A>"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct buffer xml = {0};
        xml_add_value(&xml, test_json(rows[i][0]));
        CHECK_TEXT(buffer_text(&xml), rows[i][1]);
        buffer_free(&xml);
    }
}
