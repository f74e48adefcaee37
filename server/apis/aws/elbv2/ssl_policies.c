#include "apis/aws/elbv2/ssl_policies.h"

#include <fnmatch.h>

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/resource.h"

#define PREFIX "ELBSecurityPolicy-"

/* Families of ciphers. */
enum {
    TLS13_AES = 1 << 0,
    TLS13_CHACHA = 1 << 1,
    ECDHE_GCM = 1 << 2,
    ECDHE_SHA2 = 1 << 3,
    ECDHE_SHA1 = 1 << 4,
    RSA_SHA2 = 1 << 5,
    RSA_SHA1 = 1 << 6,
    TRIPLE_DES = 1 << 7,

    TLS13 = TLS13_AES | TLS13_CHACHA,
    STRICT = ECDHE_GCM | ECDHE_SHA2,
    FORWARD_SECRET = STRICT | ECDHE_SHA1,
    NO_SHA1 = STRICT | RSA_SHA2,
    BROAD = FORWARD_SECRET | RSA_SHA2 | RSA_SHA1,
};

/* In order of preference. */
static const struct cipher {
    const char *name;
    unsigned family;
} ciphers[] = {
    {"TLS_AES_128_GCM_SHA256", TLS13_AES},
    {"TLS_AES_256_GCM_SHA384", TLS13_AES},
    {"TLS_CHACHA20_POLY1305_SHA256", TLS13_CHACHA},
    {"ECDHE-ECDSA-AES128-GCM-SHA256", ECDHE_GCM},
    {"ECDHE-RSA-AES128-GCM-SHA256", ECDHE_GCM},
    {"ECDHE-ECDSA-AES128-SHA256", ECDHE_SHA2},
    {"ECDHE-RSA-AES128-SHA256", ECDHE_SHA2},
    {"ECDHE-ECDSA-AES128-SHA", ECDHE_SHA1},
    {"ECDHE-RSA-AES128-SHA", ECDHE_SHA1},
    {"ECDHE-ECDSA-AES256-GCM-SHA384", ECDHE_GCM},
    {"ECDHE-RSA-AES256-GCM-SHA384", ECDHE_GCM},
    {"ECDHE-ECDSA-AES256-SHA384", ECDHE_SHA2},
    {"ECDHE-RSA-AES256-SHA384", ECDHE_SHA2},
    {"ECDHE-RSA-AES256-SHA", ECDHE_SHA1},
    {"ECDHE-ECDSA-AES256-SHA", ECDHE_SHA1},
    {"AES128-GCM-SHA256", RSA_SHA2},
    {"AES128-SHA256", RSA_SHA2},
    {"AES128-SHA", RSA_SHA1},
    {"AES256-GCM-SHA384", RSA_SHA2},
    {"AES256-SHA256", RSA_SHA2},
    {"AES256-SHA", RSA_SHA1},
    {"DES-CBC3-SHA", TRIPLE_DES},
};

static const char *const versions[] = {"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"};

/* In name order, for paging. */
static const struct ssl_policy {
    const char *name;      /* after PREFIX */
    size_t oldest, newest; /* among `versions` */
    unsigned families;
} policies[] = {
    {"2015-05", 0, 2, BROAD},
    {"2016-08", 0, 2, BROAD},
    {"FS-1-1-2019-08", 1, 2, FORWARD_SECRET},
    {"FS-1-2-2019-08", 2, 2, FORWARD_SECRET},
    {"FS-1-2-Res-2019-08", 2, 2, STRICT},
    {"FS-1-2-Res-2020-10", 2, 2, ECDHE_GCM},
    {"FS-2018-06", 0, 2, FORWARD_SECRET},
    {"TLS-1-0-2015-04", 0, 2, BROAD | TRIPLE_DES},
    {"TLS-1-1-2017-01", 1, 2, BROAD},
    {"TLS-1-2-2017-01", 2, 2, NO_SHA1},
    {"TLS-1-2-Ext-2018-06", 2, 2, BROAD},
    {"TLS13-1-0-2021-06", 0, 3, TLS13 | BROAD},
    {"TLS13-1-0-FIPS-2023-04", 0, 3, TLS13_AES | BROAD},
    {"TLS13-1-0-FIPS-PQ-2025-09", 0, 3, TLS13_AES | BROAD},
    {"TLS13-1-0-PQ-2025-09", 0, 3, TLS13 | BROAD},
    {"TLS13-1-1-2021-06", 1, 3, TLS13 | BROAD},
    {"TLS13-1-1-FIPS-2023-04", 1, 3, TLS13_AES | BROAD},
    {"TLS13-1-2-2021-06", 2, 3, TLS13 | STRICT},
    {"TLS13-1-2-Ext0-FIPS-2023-04", 2, 3, TLS13_AES | FORWARD_SECRET},
    {"TLS13-1-2-Ext0-FIPS-PQ-2025-09", 2, 3, TLS13_AES | FORWARD_SECRET},
    {"TLS13-1-2-Ext1-2021-06", 2, 3, TLS13 | NO_SHA1},
    {"TLS13-1-2-Ext1-FIPS-2023-04", 2, 3, TLS13_AES | NO_SHA1},
    {"TLS13-1-2-Ext1-FIPS-PQ-2025-09", 2, 3, TLS13_AES | NO_SHA1},
    {"TLS13-1-2-Ext1-PQ-2025-09", 2, 3, TLS13 | NO_SHA1},
    {"TLS13-1-2-Ext2-2021-06", 2, 3, TLS13 | BROAD},
    {"TLS13-1-2-Ext2-FIPS-2023-04", 2, 3, TLS13_AES | BROAD},
    {"TLS13-1-2-Ext2-FIPS-PQ-2025-09", 2, 3, TLS13_AES | BROAD},
    {"TLS13-1-2-Ext2-PQ-2025-09", 2, 3, TLS13 | BROAD},
    {"TLS13-1-2-FIPS-2023-04", 2, 3, TLS13_AES | STRICT},
    {"TLS13-1-2-FIPS-PQ-2025-09", 2, 3, TLS13_AES | STRICT},
    {"TLS13-1-2-PQ-2025-09", 2, 3, TLS13 | STRICT},
    {"TLS13-1-2-Res-2021-06", 2, 3, TLS13 | ECDHE_GCM},
    {"TLS13-1-2-Res-FIPS-2023-04", 2, 3, TLS13_AES | ECDHE_GCM},
    {"TLS13-1-2-Res-FIPS-PQ-2025-09", 2, 3, TLS13_AES | ECDHE_GCM},
    {"TLS13-1-2-Res-PQ-2025-09", 2, 3, TLS13 | ECDHE_GCM},
    {"TLS13-1-3-2021-06", 3, 3, TLS13},
    {"TLS13-1-3-FIPS-2023-04", 3, 3, TLS13_AES},
    {"TLS13-1-3-FIPS-PQ-2025-09", 3, 3, TLS13_AES},
    {"TLS13-1-3-PQ-2025-09", 3, 3, TLS13},
};

static const struct ssl_policy *find_policy(const char *name)
{
    for (const struct ssl_policy *policy = policies; policy < policies + COUNT(policies); policy++)
        if (text_is(text_after(name, PREFIX), policy->name))
            return policy;
    return NULL;
}

bool ssl_policy_exists(const char *name)
{
    return find_policy(name) != NULL ||
           fnmatch(PREFIX "TLS13-1-[0-3]-*20[2-9][0-9]-[01][0-9]", name, 0) == 0;
}

static json_t *describe(const struct ssl_policy *policy)
{
    json_t *protocols = json_array(), *offered = json_array();
    for (size_t i = policy->oldest; i <= policy->newest; i++)
        json_array_append_new(protocols, json_string(versions[i]));
    for (const struct cipher *cipher = ciphers; cipher < ciphers + COUNT(ciphers); cipher++)
        if ((cipher->family & policy->families) != 0)
            json_array_append_new(offered, json_pack("{ss si}", "Name", cipher->name, "Priority",
                                                     (int)json_array_size(offered) + 1));
    return json_pack("{ss+ so so s[ss]}", "Name", PREFIX, policy->name, "SslProtocols", protocols,
                     "Ciphers", offered, "SupportedLoadBalancerTypes", "application", "network");
}

static void describe_ssl_policies(struct call *call)
{
    json_t *names = json_object_get(call->params, "Names"), *name;
    bool named[COUNT(policies)] = {false};
    size_t index;
    json_array_foreach (names, index, name) {
        const struct ssl_policy *policy = find_policy(json_string_value(name));
        if (policy == NULL) {
            aws_refuse(call, "SSLPolicyNotFound", "SSL policy '%s' not found",
                       json_string_value(name));
            return;
        }
        named[policy - policies] = true;
    }
    struct aws_page page;
    if (!aws_page_open(&page, call))
        return;
    bool ends_tls = !text_is(value_text(call->params, "LoadBalancerType"), "gateway");
    for (size_t i = 0; ends_tls && i < COUNT(policies); i++)
        if ((named[i] || json_array_size(names) == 0) && strcmp(policies[i].name, page.after) > 0 &&
            aws_page_admit(&page, policies[i].name))
            json_array_append_new(page.items, describe(&policies[i]));
    aws_page_reply(&page, "SslPolicies");
}

static const struct field describe_input[] = {
    {"Names", .list = 100},
    {"LoadBalancerType", .choices = BALANCER_TYPES},
    PAGE_FIELDS,
    {0},
};

const struct aws_operation elbv2_ssl_policy_operations[] = {
    {"DescribeSSLPolicies", EFFECT_READ, NULL, describe_input, describe_ssl_policies},
    {0},
};
