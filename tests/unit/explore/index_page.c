#include "explore/findings/index_page.h"
#include "support/test.h"

static const char *index_of(const char *summary)
{
    struct buffer page = {0};
    index_page_write(test_json(summary), &page);
    test_defer(free, page.data);
    return page.data;
}

TEST(the_index_lists_causes_with_their_findings_and_explains_the_outcomes)
{
    const char *page = index_of(
        "{command: [terraform, apply], runs: 12, seconds: 80.5,"
        " causes: [{title: It forgets., severity: stuck, report: causes/a.md, findings: [lost]}],"
        " findings: [{name: lost, severity: stuck, fault: A is lost., symptom: It dies.,"
        "   damage: [B stays., C stays.], timeline: findings/lost/timeline.html, replay: a && b}],"
        " tried: [{outcome: tolerated}, {outcome: tolerated}, {outcome: hung, severity: stuck}],"
        " untried: [D is late.], earlier_findings: [{name: old, outcome: failed cleanly}]}");
    CHECK_CONTAINS(page, "<h1>1 cause with 1 finding</h1>");
    CHECK_CONTAINS(page, "<code>terraform apply</code><span>12 runs in 1 min 21 s");
    CHECK_CONTAINS(page, "stuck</span><h2>It forgets.</h2><a href=\"./causes/a.md\">");
    CHECK_CONTAINS(page, "<details class=\"finding\" id=\"lost\" open>");
    CHECK_CONTAINS(page, "<dt>Damage</dt><dd>B stays.</dd>\n<dd>C stays.</dd>\n");
    CHECK_CONTAINS(page, "<pre class=\"replay\">a &amp;&amp; b</pre>");
    CHECK_CONTAINS(page, "<a href=\"./findings/lost/timeline.html\">Timeline</a></footer>");
    CHECK_CONTAINS(page, "2 tolerated</span></dt><dd>The run ends as a run with no fault does.");
    CHECK_CONTAINS(page, "1 stuck</span></dt><dd>The command fails, and a second run");
    CHECK_CONTAINS(page, "<code>old</code><span class=\"pill \">failed cleanly</span>");
    CHECK_CONTAINS(page, "<li>D is late.</li>");
    CHECK_CONTAINS(index_of("{}"), "<h1>0 findings</h1>");
}

TEST(what_comes_from_the_client_stays_text)
{
    const char *page = index_of("{earlier_findings: [{name: '\"><b>', scenario: 'javascript:\"x',"
                                " symptom: \"<img src='x'> & \\\"\\e[2J\\uffff\"}]}");
    CHECK_CONTAINS(page, "id=\"&quot;&gt;&lt;b&gt;\"");
    CHECK_CONTAINS(page, "<dd>&lt;img src=&#39;x&#39;&gt; &amp; &quot;\\x1b[2J\\uffff</dd>");
    CHECK_CONTAINS(page, "href=\"./javascript%3A%22x\"");
}
