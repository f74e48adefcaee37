#include "base/text.h"
#include "explore/support/fake_client.h"

#define ALL_FLAWS ((1U << FLAWS) - 1)

/* The client, with the fields of a struct fake_client. */
#define CLIENT(...)                                                                                \
    (&(struct simulated_client){fake_client_run, &(struct fake_client){__VA_ARGS__}})

/* By flaw, in order. */
static const struct {
    const char *name, *mistake;
    bool silent;
} findings[FLAWS] = {
    {"hidden-elbv2-create-target-group-from-add-tags", "new-object-not-visible"},
    {"hidden-elbv2-create-target-group-from-describe-target-group-attributes",
     "new-object-not-visible"},
    {"hidden-elbv2-create-target-group-from-describe-target-groups-leak", "new-object-not-visible",
     true},
    {"lost-elbv2-create-target-group-leak", "repeats-lost-write", true},
    {"error-elbv2-add-tags-differs", "ignores-503", true},
    {"lost-elbv2-add-tags-then-error-elbv2-describe-tags", ""},
};

static unsigned flaws_found(json_t *summary)
{
    unsigned found = 0;
    ITEM_EACH (finding, json_object_get(summary, "findings")) {
        size_t flaw = 0;
        while (flaw < FLAWS && !text_is(findings[flaw].name, value_text(finding, "name")))
            flaw++;
        if (!check_that(HERE, flaw < FLAWS, "%s is no flaw", value_text(finding, "name")))
            continue;
        CHECK_INT(text_is(value_text(finding, "severity"), "silently wrong"),
                  findings[flaw].silent);
        CHECK_CONTAINS(value_text(finding, "cause"), findings[flaw].mistake);
        found |= 1U << flaw;
    }
    return found;
}

static size_t size_of(json_t *summary, const char *key)
{
    return json_array_size(json_object_get(summary, key));
}

TEST(exactly_the_planted_flaws_are_found_and_each_finding_tells_flawed_from_sound)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t random = seed;
        struct fake_client flawed = {seed == 0 ? 0 : (unsigned)test_random(&random, ALL_FLAWS + 1),
                                     2 + (int)test_random(&random, 2), test_random(&random, 2),
                                     seed};
        const struct simulated_client client = {fake_client_run, &flawed};
        test_context("seed %d: flaws %#x, made-up names %d", (int)seed, flawed.flaws,
                     flawed.makes_up_names);
        struct exploration *exploration = search_new(&client);
        json_t *summary = search_finish(&client, exploration, 1 + test_random(&random, 4));
        CHECK_INT(flaws_found(summary), flawed.flaws);
        CHECK_FITS(summary, "{complete: true, untried: [], unexplained_runs: 0}");
        LIST_EACH (struct finding, finding, &exploration->findings) {
            CHECK(!search_replay_passes(&client, finding->scenario));
            CHECK(search_replay_passes(CLIENT(0, flawed.groups, flawed.makes_up_names),
                                       finding->scenario));
        }
    }
}

TEST(objects_that_are_treated_alike_cost_no_more_runs_and_a_finding_at_most_five)
{
    json_t *few = search_all(CLIENT(ALL_FLAWS, 2)), *many = search_all(CLIENT(ALL_FLAWS, 20));
    CHECK_INT(flaws_found(many), ALL_FLAWS);
    CHECK_INT(value_integer(many, "runs"), value_integer(few, "runs"));
    int runs = (int)(value_integer(few, "runs") - value_integer(few, "confirming_runs"));
    check_that(HERE, runs <= 5 * FLAWS, "%d runs", runs);
}

TEST(a_name_that_both_clean_runs_share_by_chance_is_not_taken_for_fixed)
{
    CHECK_INT(flaws_found(search_all(CLIENT(ALL_FLAWS, 2, .runs_a_tick = 2))), ALL_FLAWS);
}

TEST(a_flaky_command_has_to_fail_many_times_in_a_row)
{
    const struct simulated_client *client = CLIENT(0, 1, .fails_by_itself = true);
    struct exploration *exploration = search_new(client);
    exploration->unexplained_runs = 1;
    CHECK_FITS(search_finish(client, exploration, 1), "{findings: [], flaky: true}");

    client = CLIENT(FLAW_TAGS_ONCE, 2);
    exploration = search_new(client);
    exploration->unexplained_runs = 1;
    json_t *summary = search_finish(client, exploration, 1);
    CHECK_INT(flaws_found(summary), FLAW_TAGS_ONCE);
    CHECK(value_integer(summary, "confirming_runs") >= 4);
}

TEST(the_guess_at_the_runs_left_is_within_a_factor_of_two)
{
    const struct simulated_client *client = CLIENT(ALL_FLAWS, 2);
    int64_t runs = value_integer(search_all(client), "runs");
    for (int64_t made = 8; made < 24; made += 8) {
        struct exploration *exploration = search_new(client);
        exploration->max_runs = made;
        search_finish(client, exploration, 1);
        CHECK_INT(summary_runs_left(exploration), 0);
        exploration->max_runs = 0;
        int guess = (int)summary_runs_left(exploration), left = (int)(runs - made);
        check_that(HERE, guess <= 2 * left && left <= 2 * guess, "guessed %d of %d", guess, left);
    }
}

TEST(shards_share_out_the_faults_and_one_accept_list_serves_them_all)
{
    const struct simulated_client *client = CLIENT(ALL_FLAWS, 2);
    json_t *whole = search_all(client), *tried = test_keep(json_object());
    json_t *accepted = test_keep(json_array());
    ITEM_EACH (finding, json_object_get(whole, "findings"))
        json_array_append(accepted, json_object_get(finding, "name"));
    unsigned found = 0;
    for (int64_t shard = 1; shard <= 3; shard++) {
        struct exploration *exploration = search_new(client);
        exploration->queue.filter = (struct fault_filter){.shard = shard, .shards = 3};
        exploration->accepted = accepted;
        json_t *part = search_finish(client, exploration, 2);
        found |= flaws_found(part);
        ITEM_EACH (fault, json_object_get(part, "tried"))
            CHECK_INT(value_count(tried, value_text(fault, "fault"), 1), 1);
        ITEM_EACH (cause, json_object_get(part, "causes"))
            CHECK_FITS(cause, "{accepted: true}");
    }
    CHECK_INT(found, ALL_FLAWS);
    CHECK_INT(json_object_size(tried), size_of(whole, "tried"));
}

TEST(an_accept_list_goes_by_the_single_fault)
{
    static const struct {
        const char *list, *finding;
        bool covered;
    } cases[] = {
        {"[error-a]", "error-a", true},
        {"[ERROR-*]", "error-a-leak", true},
        {"[error-a]", "error-a-leak", false},
        {"[error-a]", "error-b", false},
        {"[lost-a]", "lost-a-then-error-b", false},
        {"[lost-a-then-error-b]", "lost-c-then-error-b", true},
        {"[lost-a-then-error-b]", "lost-a-then-error-c", false},
        {"[lost-a-then-*]", "lost-c-then-error-b", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s and %s", cases[i].list, cases[i].finding);
        CHECK_INT(accept_list_covers(test_json(cases[i].list), cases[i].finding), cases[i].covered);
    }
}

TEST(only_takes_the_name_of_any_finding_and_skip_leaves_faults_out)
{
    const struct simulated_client *client = CLIENT(ALL_FLAWS, 2);
    for (size_t flaw = 0; flaw < FLAWS; flaw++) {
        test_context("%s", findings[flaw].name);
        json_t *names = test_json(test_text("[%s]", findings[flaw].name));
        struct exploration *exploration = search_new(client);
        exploration->queue.filter.only = names;
        json_t *summary = search_finish(client, exploration, 1);
        CHECK_INT(flaws_found(summary), 1U << flaw);
        CHECK(size_of(summary, "tried") <= 4);
        exploration = search_new(client);
        exploration->queue.filter.skip = names;
        CHECK_INT(flaws_found(search_finish(client, exploration, 1)), ALL_FLAWS & ~(1U << flaw));
    }
}

/* Two searches may try a fault under different parents, or on different objects of one sort. */
static const char *own_name(json_t *fault)
{
    const char *name = value_text(fault, "name"), *own = strstr(name, FAULT_NAME_JOINT);
    return own != NULL ? own : name;
}

TEST(a_search_that_is_stopped_at_any_point_and_resumed_finds_the_same)
{
    const struct simulated_client *client = CLIENT(ALL_FLAWS, 2);
    json_t *whole = search_all(client);
    for (int64_t made = 3; made < value_integer(whole, "runs"); made += 2) {
        test_context("stopped after %d runs", (int)made);
        struct exploration *exploration = search_new(client);
        exploration->max_runs = made;
        json_t *first = search_finish(client, exploration, 1);
        CHECK_FITS(first, "{complete: false}");
        CHECK_INT(size_of(first, "untried") + size_of(first, "tried"),
                  exploration->queue.faults.count);

        exploration = search_new(client);
        CHECK(summary_restore(first, exploration));
        json_t *rest = search_finish(client, exploration, 1);
        CHECK_INT(flaws_found(rest), ALL_FLAWS);
        json_t *tried = test_keep(json_object());
        ITEM_EACH (fault, json_object_get(rest, "tried")) {
            CHECK_INT(value_count(tried, value_text(fault, "fault"), 1), 1);
            value_count(tried, own_name(fault), 1);
        }
        ITEM_EACH (fault, json_object_get(whole, "tried"))
            check_that(HERE, value_integer(tried, own_name(fault)) > 0, "%s is not tried",
                       value_text(fault, "name"));
        CHECK(json_equal(json_object_get(rest, "causes"), json_object_get(whole, "causes")));
    }
    struct exploration *exploration = search_new(client);
    summary_restore(whole, exploration);
    CHECK_FITS(search_finish(client, exploration, 1), "{runs: 2, complete: true}");
}

TEST(a_run_that_went_wrong_stays_unsettled_until_its_fault_is_judged)
{
    const struct simulated_client *client = CLIENT(ALL_FLAWS, 2);
    struct exploration *exploration = search_new(client);
    exploration->max_runs = 3;
    CHECK_FITS(search_finish(client, exploration, 1), "{findings: []}");
    CHECK(summary_count_faults(exploration).unsettled > 0);
    exploration->max_runs = 0;
    search_finish(client, exploration, 1);
    CHECK_INT(summary_count_faults(exploration).unsettled, 0);
}

TEST(the_users_own_rules_and_expectations_stay_in_force)
{
    static char text[] = "seed: 7\n"
                         "faults: [{name: lost-elbv2-add-tags, match: elbv2.AddTags, hold: 1ms}]\n"
                         "expect: [{match: elbv2.DescribeTags, total: 0}]\n";
    const struct simulated_client *client = CLIENT(0, 2);
    struct exploration *exploration = search_new(client);
    exploration->base = &(struct buffer){text, strlen(text)};
    CHECK_FITS(search_finish(client, exploration, 1),
               "{findings: [{name: lost-elbv2-add-tags-unmet, outcome: succeeded wrongly}]}");
    LIST_EACH (struct finding, finding, &exploration->findings) {
        CHECK(!search_replay_passes(client, finding->scenario));
        CHECK_FITS(test_json(finding->scenario),
                   "{seed: 7, faults: [{hold: 1ms}, {name: lost-elbv2-add-tags-2}]}");
    }
}
