#include "report/index.h"
#include "support/test.h"

static const char *index_of(const char *summary)
{
    struct buffer page = {0};
    index_write(test_json(summary), &page);
    test_defer(free, page.data);
    return page.data;
}

TEST(the_index_lists_findings_with_their_links)
{
    const char *page = index_of(
        "{command: [terraform, apply], runs: 12, seconds: 80.5, outcomes: {tolerated: 9, hung: 0},"
        " findings: [{name: lost, outcome: failed with damage, fault: A is lost., symptom: It "
        "dies.,"
        "   damage: [B stays., C stays.], also: [], timeline: findings/lost/timeline.html}],"
        " untried: [D is late.]}");
    CHECK_CONTAINS(page, "<h1>1 finding in 12 runs</h1>");
    CHECK_CONTAINS(page, "<code>terraform apply</code><span>1 min 21 s");
    CHECK_CONTAINS(page, "<span class=\"pill good\">9 tolerated</span></p>");
    CHECK_CONTAINS(page, "<dt>Damage</dt><dd>B stays.</dd>\n<dd>C stays.</dd>\n</dl>");
    CHECK_CONTAINS(page, "<a href=\"./findings/lost/timeline.html\">Timeline</a></footer>");
    CHECK_CONTAINS(page, "<li>D is late.</li>");
    CHECK_CONTAINS(index_of("{}"), "<h1>0 findings in 0 runs</h1>");
}

TEST(what_a_command_printed_stays_text)
{
    const char *page = index_of("{findings: [{name: '{{script}}', scenario: 'javascript:\"x',"
                                " symptom: \"<img src='x'> & \\\"\\e[2J\\uffff\"}]}");
    CHECK_CONTAINS(page, "<h2>{{script}}</h2>");
    CHECK_CONTAINS(page, "<dd>&lt;img src=&#39;x&#39;&gt; &amp; &quot;\\x1b[2J\\uffff</dd>");
    CHECK_CONTAINS(page, "href=\"./javascript%3A%22x\"");
}
