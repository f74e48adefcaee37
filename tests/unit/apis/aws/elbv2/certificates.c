#include "apis/aws/support/client.h"

#define ARN(name) "CertificateArn: 'arn:aws:acm:us-east-1:0:certificate/" name "'"
#define GIVEN_TLS                                                                                  \
    GIVEN_SITE "- {call: elbv2.ModifyListener, with: {ListenerArn: nlb/80, Protocol: TLS, "        \
               "Certificates: {" ARN("main") "}}}\n"
#define WITH(name) "{ListenerArn: nlb/80, Certificates: {" ARN(name) "}}"
#define ADD(name) "AddListenerCertificates", WITH(name)
#define REMOVE(name) "RemoveListenerCertificates", WITH(name)
#define LIST "DescribeListenerCertificates", "{ListenerArn: nlb/80}"
#define OTHER(name) ", {" ARN(name) ", IsDefault: false}"
#define LISTED(others) "{Certificates: [{" ARN("main") ", IsDefault: true}" others "]}"

TEST(certificates_are_added_once_and_the_default_stays)
{
    static const struct step steps[] = {
        {ADD("a"), "{Certificates: [{" ARN("a") "}]}"},
        {ADD("a"), "{}"},
        {REMOVE("main"), "OperationNotPermitted: default certificate"},
        {ADD("main"), "{}"},
        {LIST, LISTED(OTHER("a") OTHER("main"))},
        {REMOVE("main"), "{}"},
        {REMOVE("unknown"), "{}"},
        {LIST, LISTED(OTHER("a"))},
        {"AddListenerCertificates", "{ListenerArn: nlb/80, Certificates: {CertificateArn: x}}",
         "ValidationError: 'x' is not valid"},
        {"ModifyListener", "{ListenerArn: nlb/80, Certificates: [{" ARN("a") "}, {" ARN("b") "}]}",
         "TooManyCertificates: Up to '1'"},
        {"ModifyListener", "{ListenerArn: nlb/80, Protocol: TCP}", "{}"},
        {LIST, "{Certificates: ''}"},
        {ADD("a"), "ValidationError: for TCP listeners"},
    };
    CHECK_STEPS(harness_start(GIVEN_TLS), steps);
}

TEST(a_lagging_list_lacks_the_new_certificate_and_gives_no_error)
{
    static const struct step steps[] = {
        {ADD("a"), "{}"},
        {"DescribeListeners", "{ListenerArns: nlb/80}", "{}"},
        {LIST, LISTED("")},
        {LIST, LISTED(OTHER("a"))},
    };
    CHECK_STEPS(harness_start(GIVEN_TLS
                              "faults: [{match: elbv2.AddListenerCertificates, lag: {calls: 1}}]"),
                steps);
}
