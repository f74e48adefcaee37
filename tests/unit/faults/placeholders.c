#include "support/k8s.h"
#include "support/toy.h"

TEST(an_injected_error_can_name_the_object)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.get, reply: {error: InternalError,"
                      " message: 'cannot read ${object.name} in ${object.namespace}'}}]");
    CHECK_CONTAINS(answer_text(k8s_send(harness, "GET " K8S_MAPS "/a", NULL)),
                   "cannot read a in default");
}

static struct answer *reply_to(const char *reply, const char *line)
{
    return toy_send(toy_start(test_text("faults: [{match: toy.get, object: b, reply: %s}]", reply)),
                    line);
}

TEST(what_the_client_sent_stays_text_in_a_reply)
{
    static const char *const cases[][2] = {
        {"body: {name: '${object.name}', n: '${request.n}', say: 'x${request.say}'}",
         "{\"name\":\"b\",\"n\":7,\"say\":\"x<\\\"\\n\"}"},
        {"body: '{\"say\": \"${request.say}\"}'", "{\"say\": \"<\\\"\\n\"}"},
        {"body: '<a>${request.say}</a>'", "<a>&lt;&quot;\n</a>"},
        {"body: 'a ${request.say}', headers: {content-type: text/xml}", "a &lt;&quot;\n"},
        {"body: 'a ${request.say} ${HOME} ${object.size} ${'", "a <\"\n ${HOME} ${object.size} ${"},
    };
    const char *line = "GET /a,b {\"n\": 7, \"say\": \"<\\\"\\n\"}";
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_TEXT(answer_text(reply_to(test_text("{status: 400, %s}", cases[i][0]), line)),
                   cases[i][1]);
    CHECK_TEXT(
        buffer_text(
            &reply_to("{status: 303, headers: {Location: '/${request.say}.'}}", line)->headers),
        "Location: /<\" .\r\n");
}

TEST(a_value_that_the_request_lacks_is_noted)
{
    struct harness *harness =
        toy_start("faults: [{match: toy.get, reply: {error: Busy, message: '${request.size}'}}]");
    toy_send(harness, "GET /a");
    CHECK_FITS(harness_verdict(harness), "{notes: [{topic: fault-not-made}]}");
}
