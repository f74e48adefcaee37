#include "apis/k8s/schema/quantity.h"

#include "support/test.h"

/* What kube-apiserver 1.34 stores in a list of resources; NULL where it answers 400. */
static const char *const stored[][2] = {
    {"1024Mi", "1Gi"},   {"0.5", "500m"},      {"1000m", "1"},
    {"1.5Gi", "1536Mi"}, {"0.5Ki", "512"},     {"1.1Ki", "1126400m"},
    {"1000", "1k"},      {"1e3", "1e3"},       {"12e2", "1200"},
    {"100n", "1m"},      {"0.0001", "1m"},     {"-0.0001", "-1m"},
    {"0Gi", "0"},        {"+1", "+1"},         {"1.500", "1.500"},
    {" 1Gi ", "1Gi"},    {"1000Ki", "1000Ki"}, {"8192", "8192"},
    {"1E", "1E"},        {"1e30", "1e30"},     {"100Ei", "9223372036854775807"},
    {"Mi", "0"},         {"1GB", NULL},        {"1K", NULL},
    {"", NULL},          {"1 Gi", NULL},       {"1.2.3", NULL},
};

TEST(an_amount_is_stored_as_the_real_server_prints_it)
{
    for (size_t i = 0; i < COUNT(stored); i++) {
        test_context("\"%s\"", stored[i][0]);
        const char *problem;
        json_t *canonical = test_keep(
            quantity_canonical(test_keep(json_string(stored[i][0])), QUANTITY_MILLI, &problem));
        if (stored[i][1] != NULL)
            CHECK_TEXT(json_string_value(canonical), stored[i][1]);
        else
            CHECK(canonical == NULL && problem != NULL);
    }
}

TEST(printing_keeps_the_amount_and_is_done_once)
{
    static const char *const suffixes[] = {"", "m", "k", "M", "Ki", "Mi", "Gi", "e2", "E-2"};
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        const char *problem;
        int whole = (int)test_random(&seed, 5000), fraction = (int)test_random(&seed, 2) * 25;
        json_t *given = test_keep(json_sprintf("%d.%d%s", whole, fraction,
                                               suffixes[test_random(&seed, COUNT(suffixes))]));
        test_context("%s", json_string_value(given));
        json_t *once = test_keep(quantity_canonical(given, QUANTITY_NANO, &problem));
        CHECK(quantity_value(once) == quantity_value(given));
        CHECK(json_equal(test_keep(quantity_canonical(once, QUANTITY_NANO, &problem)), once));
    }
}
