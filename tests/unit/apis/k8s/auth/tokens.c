#include "base/text.h"
#include "support/access.h"

#define ROBOT "{metadata: {name: robot}}"

static struct harness *start_with_robot(const char *scenario)
{
    struct harness *harness = harness_start(test_text("clock: manual\n%s", scenario));
    k8s_must(harness, "POST " K8S_CORE "/serviceaccounts", ROBOT);
    add_reader(harness);
    bind_reader(harness, "robot", "[{kind: ServiceAccount, name: robot}]");
    return harness;
}

static const char *issue(struct harness *harness, const char *spec)
{
    json_t *reply = k8s_must(harness, "POST " K8S_CORE "/serviceaccounts/robot/token",
                             test_text("spec: %s", spec));
    return value_text_at(reply, "status.token");
}

static json_t *claims_of(const char *token)
{
    struct buffer padded = {0}, decoded = {0};
    for (const char *at = strchr(token, '.') + 1; *at != '.'; at++)
        buffer_append(&padded, *at == '-' ? "+" : *at == '_' ? "/" : at, 1);
    buffer_append(&padded, "===", (4 - padded.length % 4) % 4);
    CHECK(base64_decode(&decoded, padded.data));
    json_t *claims = test_json(buffer_text(&decoded));
    buffer_free(&padded);
    buffer_free(&decoded);
    return claims;
}

TEST(a_token_carries_the_real_claims)
{
    const char *token = issue(start_with_robot(""), "{audiences: [vault]}");
    CHECK(strpbrk(token, "+/=") == NULL);
    CHECK_FITS(claims_of(token),
               "{aud: [vault], iat: 1893456000, nbf: 1893456000, exp: 1893459600,"
               " sub: 'system:serviceaccount:default:robot',"
               " kubernetes.io: {namespace: default, serviceaccount: {name: robot}}}");
}

TEST(a_token_expires_on_the_scenarios_clock)
{
    struct harness *harness = start_with_robot("");
    const char *token = issue(harness, "{expirationSeconds: 600}");
    harness_wait(harness, 599999);
    CHECK_INT(list_secrets(harness, token), 200);
    harness_wait(harness, 1);
    CHECK_INT(list_secrets(harness, token), 401);
    CHECK_FITS(k8s_must(harness, "POST /apis/authentication.k8s.io/v1/tokenreviews",
                        test_text("spec: {token: %s}", token)),
               "status: {authenticated: null,"
               " error: '[invalid bearer token, service account token has expired]'}");
}

TEST(a_token_dies_with_its_account)
{
    struct harness *harness = start_with_robot("");
    const char *token = issue(harness, "{}");
    CHECK_INT(list_secrets(harness, token), 200);
    k8s_must(harness, "DELETE " K8S_CORE "/serviceaccounts/robot", NULL);
    CHECK_INT(list_secrets(harness, token), 401);
    k8s_must(harness, "POST " K8S_CORE "/serviceaccounts", ROBOT);
    CHECK_INT(list_secrets(harness, token), 401);
    CHECK_INT(list_secrets(harness, issue(harness, "{}")), 200);
}

TEST(tokens_depend_on_the_seed_and_on_their_own_account_alone)
{
    struct harness *quiet = start_with_robot(""), *busy = start_with_robot("");
    k8s_must(busy, "POST " K8S_CORE "/serviceaccounts/default/token", "{}");
    const char *first = issue(quiet, "{}");
    CHECK_TEXT(issue(busy, "{}"), first);
    CHECK(!text_is(issue(quiet, "{}"), first));
    CHECK(!text_is(issue(start_with_robot("seed: 99"), "{}"), first));
}

TEST(no_token_reaches_the_journal)
{
    struct harness *harness = start_with_robot("");
    const char *token = issue(harness, "{}");
    list_secrets(harness, token);
    k8s_must(harness, "POST /apis/authentication.k8s.io/v1/tokenreviews",
             test_text("spec: {token: %s}", token));
    const char *journal =
        answer_text(harness_send(harness, "GET", "/_raceway/journal", NULL, NULL));
    CHECK_CONTAINS(journal, "k8s.tokenreviews.create");
    CHECK(strstr(journal, token) == NULL && strstr(journal, ADMIN) == NULL);
}

TEST(a_token_secret_is_filled_when_its_work_settles)
{
    struct harness *harness =
        start_with_robot("faults: [{match: k8s.secrets.create, settle: {for: 1s}}]");
    k8s_must(harness, "POST " K8S_CORE "/secrets",
             "{metadata: {name: s, annotations: {kubernetes.io/service-account.name: robot}},"
             " type: kubernetes.io/service-account-token}");
    CHECK_FITS(k8s_must(harness, "GET " K8S_CORE "/secrets/s", NULL), "{data: null}");
    harness_wait(harness, 1000);
    const json_t *data =
        json_object_get(k8s_must(harness, "GET " K8S_CORE "/secrets/s", NULL), "data");
    struct buffer token = {0};
    CHECK(base64_decode(&token, value_text_or(data, "token", "")));
    CHECK_INT(list_secrets(harness, buffer_text(&token)), 200);
    k8s_must(harness, "DELETE " K8S_CORE "/secrets/s", NULL);
    CHECK_INT(list_secrets(harness, buffer_text(&token)), 401);
    buffer_free(&token);
}
