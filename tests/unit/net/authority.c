#include "net/authority.h"

#include "base/text.h"
#include "support/test.h"

#define HOST "a.test"
#define FAILED(reason) "certificate verify failed (" reason ")"
#define EXPIRED FAILED("certificate has expired")
#define UNKNOWN FAILED("unable to get local issuer certificate")

enum {
    FIRST = ROOT_CURRENT(ISSUER_FIRST),
    OLD_FIRST = ROOT_EXPIRED(ISSUER_FIRST),
    SECOND = ROOT_CURRENT(ISSUER_SECOND),
};

static struct authority *start(void)
{
    struct authority *authority = authority_new();
    test_defer((void (*)(void *))authority_free, authority);
    return authority;
}

static const char *judge(struct authority *authority, struct chain chain, const char *bundle)
{
    struct buffer text = {0};
    buffer_add(&text, bundle);
    char *failure = authority_verify(authority, chain, HOST, &text);
    const char *verdict = test_text("%s", failure != NULL ? failure : "ok");
    free(failure);
    buffer_free(&text);
    return verdict;
}

TEST(each_fault_has_its_reason)
{
    static const struct {
        struct chain chain;
        unsigned roots;
        const char *verdict;
    } cases[] = {
        {{0}, FIRST, "ok"},
        {{0}, OLD_FIRST, EXPIRED},
        {{0}, OLD_FIRST | FIRST, "ok"},
        {{0}, SECOND, UNKNOWN},
        {{ISSUER_SECOND}, FIRST | SECOND, "ok"},
        {{.leaf = LEAF_EXPIRED}, FIRST, EXPIRED},
        {{.leaf = LEAF_NOT_YET_VALID}, FIRST, FAILED("certificate is not yet valid")},
        {{.leaf = LEAF_WRONG_NAME}, FIRST, FAILED("hostname mismatch")},
        {{.leaf = LEAF_UNKNOWN_ISSUER}, ROOT_SETS - 1, UNKNOWN},
        {{.leaf = LEAF_SELF_SIGNED}, FIRST, FAILED("self-signed certificate")},
        {{.intermediate = INTERMEDIATE_VALID}, FIRST, "ok"},
        {{.intermediate = INTERMEDIATE_VALID}, OLD_FIRST, EXPIRED},
        {{.intermediate = INTERMEDIATE_EXPIRED}, FIRST, EXPIRED},
    };
    struct authority *authority = start();
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("row %zu", i);
        const char *bundle = authority_print_roots(authority, cases[i].roots);
        CHECK_TEXT(judge(authority, cases[i].chain, bundle), cases[i].verdict);
        CHECK(strstr(bundle, "PRIVATE") == NULL);
    }
}

TEST(a_chain_passes_just_when_it_is_sound_and_its_current_root_is_trusted)
{
    struct authority *authority = start();
    uint64_t random = 1;
    for (int round = 0; round < 100; round++) {
        struct chain chain = {test_random(&random, ISSUER_COUNT), LEAF_VALID,
                              test_random(&random, INTERMEDIATE_EXPIRED + 1)};
        if (test_random(&random, 3) == 0)
            chain.leaf = test_random(&random, LEAF_SELF_SIGNED + 1);
        unsigned roots = (unsigned)test_random(&random, ROOT_SETS);
        test_context("round %d", round);
        CHECK_INT(text_is(judge(authority, chain, authority_print_roots(authority, roots)), "ok"),
                  chain.leaf == LEAF_VALID && chain.intermediate != INTERMEDIATE_EXPIRED &&
                      (roots & ROOT_CURRENT(chain.issuer)) != 0);
    }
}

TEST(a_leaf_ages_with_the_skipped_time_until_it_is_renewed)
{
    const int64_t day_us = INT64_C(86400000000);
    const struct chain sound = {0}, early = {.leaf = LEAF_NOT_YET_VALID};
    struct authority *authority = start();
    const char *bundle = authority_print_roots(authority, FIRST);
    authority_set_skipped(authority, 31 * day_us);
    CHECK_TEXT(judge(authority, early, bundle), "ok");
    authority_set_skipped(authority, 366 * day_us);
    CHECK_TEXT(judge(authority, sound, bundle), EXPIRED);
    authority_renew(authority);
    CHECK_TEXT(judge(authority, sound, bundle), "ok");
    CHECK_TEXT(judge(authority, early, bundle), FAILED("certificate is not yet valid"));
}

TEST(a_bad_bundle_is_called_one)
{
    struct authority *authority = start();
    const char *good = authority_print_roots(authority, FIRST);
    const char *malformed = "the bundle is malformed (";
    const char *cases[][2] = {
        {"", "the bundle is empty"},
        {"not a certificate\n", "the bundle is malformed (no certificate found)"},
        {test_text("%.200s", good), malformed},
        {test_text("%s%.200s", good, good), malformed},
        {"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n", malformed},
        {"-----BEGIN CERTIFICATE-----\nProc-Type: 4,ENCRYPTED\n"
         "DEK-Info: AES-128-CBC,00000000000000000000000000000000\n\n"
         "AAAAAAAAAAAAAAAAAAAAAA==\n-----END CERTIFICATE-----\n",
         malformed},
        {test_text("# a comment\n%s%s", good, authority_print_roots(authority, OLD_FIRST)), "ok"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("row %zu", i);
        CHECK(text_after(judge(authority, (struct chain){0}, cases[i][0]), cases[i][1]) != NULL);
    }
}
