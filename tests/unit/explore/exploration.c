#include "apis/apis.h"
#include "base/text.h"
#include "explore/evidence.h"
#include "explore/summary.h"
#include "explore/support/fake_client.h"

#define ALL_FLAWS ((1U << FLAWS) - 1)

/* By flaw, in order. */
static const struct {
    const char *name, *outcome;
} findings[FLAWS] = {
    {"hidden-elbv2-create-target-group-from-add-tags", "failed cleanly"},
    {"hidden-elbv2-create-target-group-from-describe-target-group-attributes", "failed cleanly"},
    {"hidden-elbv2-create-target-group-from-describe-target-groups-leak", "succeeded wrongly"},
    {"lost-elbv2-create-target-group-leak", "succeeded wrongly"},
    {"error-elbv2-add-tags-differs", "succeeded wrongly"},
    {"lost-elbv2-add-tags-then-error-elbv2-describe-tags", "failed cleanly"},
};

static struct exploration *new_exploration(void)
{
    struct exploration *exploration = NEW(struct exploration);
    exploration->baseline.symbols.apis = all_apis;
    test_defer(free, exploration);
    return exploration;
}

static unsigned flaws_found(json_t *summary)
{
    unsigned found = 0;
    ITEM_EACH (finding, json_object_get(summary, "findings")) {
        size_t flaw = 0;
        while (flaw < FLAWS && !text_is(findings[flaw].name, value_text(finding, "name")))
            flaw++;
        if (!check_that(HERE, flaw < FLAWS, "%s is no flaw", value_text(finding, "name")))
            continue;
        CHECK_TEXT(value_text(finding, "outcome"), findings[flaw].outcome);
        found |= 1U << flaw;
    }
    return found;
}

TEST(exactly_the_planted_flaws_are_found_and_each_finding_tells_flawed_from_sound)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t random = seed;
        struct fake_client fake_client = {
            seed == 0 ? 0 : (unsigned)test_random(&random, ALL_FLAWS + 1),
            2 + (int)test_random(&random, 2), test_random(&random, 2), seed};
        size_t jobs = 1 + test_random(&random, 4);
        test_context("seed %d: flaws %#x, made-up names %d", (int)seed, fake_client.flaws,
                     fake_client.makes_up_names);
        struct exploration *exploration = new_exploration();
        json_t *summary = fake_client_explore(&fake_client, exploration, jobs);
        CHECK_INT(flaws_found(summary), fake_client.flaws);
        CHECK_FITS(summary, "{complete: true, untried: [], unexplained_runs: 0}");
        struct fake_client sound = fake_client;
        sound.flaws = 0;
        LIST_EACH (struct finding, finding, &exploration->findings) {
            CHECK(!fake_client_passed(fake_client_run(&fake_client, finding->scenario)));
            CHECK(fake_client_passed(fake_client_run(&sound, finding->scenario)));
        }
    }
}

TEST(like_objects_cost_no_more_runs_and_a_finding_at_most_five)
{
    json_t *few = fake_client_explore(&(struct fake_client){ALL_FLAWS, 2}, new_exploration(), 1);
    json_t *many = fake_client_explore(&(struct fake_client){ALL_FLAWS, 20}, new_exploration(), 1);
    CHECK_INT(flaws_found(many), ALL_FLAWS);
    CHECK_INT(value_integer(many, "runs"), value_integer(few, "runs"));
    CHECK(value_integer(few, "runs") - value_integer(few, "confirming_runs") <= 5 * FLAWS);
}

TEST(a_name_that_both_clean_runs_share_by_chance_is_not_taken_for_fixed)
{
    struct fake_client fake_client = {ALL_FLAWS, 2, .runs_a_tick = 2};
    CHECK_INT(flaws_found(fake_client_explore(&fake_client, new_exploration(), 1)), ALL_FLAWS);
}

TEST(a_flaky_command_has_to_fail_many_times_running)
{
    struct fake_client flaky = {0, 1, .fails_by_itself = true};
    struct exploration *exploration = new_exploration();
    exploration->unexplained_runs = 1;
    CHECK_FITS(fake_client_explore(&flaky, exploration, 1),
               "{findings: [], flaky: true, complete: true}");
    exploration = new_exploration();
    exploration->unexplained_runs = 1;
    json_t *summary = fake_client_explore(&(struct fake_client){FLAW_TAGS_ONCE, 2}, exploration, 1);
    CHECK_INT(flaws_found(summary), FLAW_TAGS_ONCE);
    CHECK(value_integer(summary, "confirming_runs") >= 4);
}

TEST(the_guess_at_the_runs_left_is_within_a_factor_of_two)
{
    struct fake_client fake_client = {ALL_FLAWS, 2};
    int64_t runs = value_integer(fake_client_explore(&fake_client, new_exploration(), 1), "runs");
    for (int64_t made = 4; made < 16; made += 8) {
        struct exploration *exploration = new_exploration();
        exploration->max_runs = made;
        fake_client_explore(&fake_client, exploration, 1);
        CHECK_INT(summary_runs_left(exploration), 0);
        exploration->max_runs = 0;
        int guess = (int)summary_runs_left(exploration), left = (int)(runs - made);
        check_that(HERE, guess <= 2 * left && left <= 2 * guess, "guessed %d of %d", guess, left);
    }
}

TEST(shards_share_out_the_faults_with_no_gap_and_no_overlap)
{
    json_t *whole = fake_client_explore(&(struct fake_client){ALL_FLAWS, 2}, new_exploration(), 1);
    json_t *tried = test_keep(json_object());
    unsigned found = 0;
    for (int64_t shard = 1; shard <= 3; shard++) {
        struct exploration *exploration = new_exploration();
        exploration->queue = (struct fault_queue){shard, 3};
        json_t *part = fake_client_explore(&(struct fake_client){ALL_FLAWS, 2}, exploration, 2);
        found |= flaws_found(part);
        ITEM_EACH (fault, json_object_get(part, "tried"))
            CHECK_INT(value_count(tried, value_text(fault, "fault"), 1), 1);
    }
    CHECK_INT(found, ALL_FLAWS);
    CHECK_INT(json_object_size(tried), json_array_size(json_object_get(whole, "tried")));
}

TEST(a_bounded_search_says_what_it_left_untried)
{
    struct exploration *exploration = new_exploration();
    exploration->max_runs = 4;
    json_t *summary = fake_client_explore(&(struct fake_client){ALL_FLAWS, 2}, exploration, 3);
    CHECK_FITS(summary, "{runs: 4, complete: false}");
    CHECK_INT(json_array_size(json_object_get(summary, "untried")) +
                  json_array_size(json_object_get(summary, "tried")),
              exploration->queue.faults.count);
    CHECK(json_array_size(json_object_get(summary, "untried")) > 0);
}

TEST(the_users_own_rules_and_expectations_stay_in_force)
{
    static char text[] = "seed: 7\n"
                         "faults: [{name: lost-elbv2-add-tags, match: elbv2.AddTags, hold: 1ms}]\n"
                         "expect: [{match: elbv2.DescribeTags, total: 0}]\n";
    struct exploration *exploration = new_exploration();
    exploration->base = &(struct buffer){text, strlen(text)};
    struct fake_client fake_client = {0, 2};
    CHECK_FITS(fake_client_explore(&fake_client, exploration, 1),
               "{findings: [{name: lost-elbv2-add-tags-unmet, outcome: succeeded wrongly}]}");
    LIST_EACH (struct finding, finding, &exploration->findings)
        CHECK_FITS(fake_client_run(&fake_client, finding->scenario),
                   "{verdict: {passed: false, seed: 7, faults: [{action: hold}, {action: cut}]}}");
}
