/* An API that no code outside the tests knows is explored and reported from its traits alone. */
#include "base/text.h"
#include "explore/findings/bug_report.h"
#include "explore/findings/index_page.h"
#include "explore/support/search.h"
#include "support/toy.h"

static const struct kind_traits kinds[] = {{"toy.things", "gadget", WORDS("state")}, {0}};
static const struct ignored_field ignored_fields[] = {{"toy.things", "touched"}, {0}};

static json_t *competing_write(const char *operation)
{
    return text_is(operation, "toy.update") ? json_pack("{s{ss}}", "reply", "error", "InUse")
                                            : NULL;
}

static const struct api_traits traits = {
    .kinds = kinds,
    .ignored_fields = ignored_fields,
    .transient_error = "Busy",
    .competing_write = competing_write,
};

static const struct api *const *apis_with(const struct api_traits *own_traits)
{
    static struct api api;
    static const struct api *const apis[] = {&api, NULL};
    api = *toy_apis[0];
    api.traits = own_traits;
    return apis;
}

/* Plays a script: an array of steps, each a line for toy_send after a sign that says how.
 *
 *     ! tries until it works     ? fails unless it works at once     - ignores the answer
 *     = fails unless the answer holds a colour
 *
 * In the first two, a create or a delete also works if it had been done before. With + it does not.
 * "wait MS" lets time pass. */
static int play(struct harness *harness, void *script)
{
    ITEM_EACH (item, script) {
        const char *step = json_string_value(item), *duration = text_after(step, "wait ");
        if (duration != NULL) {
            harness_wait(harness, strtol(duration, NULL, 10));
            continue;
        }
        bool worked = false;
        for (int tries = strchr("!=", *step) != NULL ? 5 : 1; !worked && tries > 0; tries--) {
            struct answer *answer = toy_send(harness, step + 1);
            while (answer->status == 0)
                harness_wait(harness, 100);
            worked = answer->delivery == DELIVER_WHOLE &&
                     (answer->status < 300 ||
                      (*step != '+' && strstr(answer_text(answer), "Exists") != NULL)) &&
                     (*step != '=' || strstr(answer_text(answer), "colour") != NULL);
        }
        if (!worked && *step != '-')
            return 1;
    }
    return 0;
}

static json_t *explore_script(const char *script)
{
    return search_all(&(struct simulated_client){play, test_json(script), apis_with(&traits)});
}

#define PAINT "PUT /a {\"colour\": 1}"

TEST(each_script_has_its_causes_in_their_order)
{
    static const char *const cases[][2] = {
        {"['!POST /a', '!" PAINT "', '=GET /a', '!DELETE /a']", "[]"},
        {"['?POST /a']", "[{name: does-not-retry, severity: recovers, findings: [error-toy-create, "
                         "lost-toy-create]}]"},
        /* A second run stops at what the first has left. */
        {"['+POST /a', '!DELETE /a']",
         "[{name: forgets-lost-write-lasting, severity: stuck, findings: [lost-toy-create]},"
         " {name: does-not-retry, severity: recovers, findings: [error-toy-create]}]"},
        {"['!POST /a', '-" PAINT "']",
         "[{name: ignores-503-silent, severity: silently wrong},"
         " {name: other-writer-silent}, {name: new-object-not-visible-silent}]"},
        /* It cannot be run twice anyway, so that a second run fails tells nothing. */
        {"['+POST /a', '?GET /a?peek']",
         "[{severity: damage, findings: [lost-toy-create]},"
         " {name: does-not-retry, severity: fails, findings: [error-toy-peek, error-toy-create]}]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("%s", cases[i][0]);
        CHECK_FITS(json_object_get(explore_script(cases[i][0]), "causes"), cases[i][1]);
    }
}

TEST(a_command_that_cannot_be_repeated_is_stuck_if_its_own_later_step_fails)
{
    json_t *summary = explore_script("['+POST /a', '-" PAINT "', '=GET /a']");
    CHECK_FITS(json_array_get(json_object_get(summary, "causes"), 0),
               "{name: ignores-503-lasting, severity: stuck, findings: [error-toy-update]}");
}

TEST(a_read_goes_backwards_only_soon_after_the_write_and_the_finding_says_so)
{
    CHECK_FITS(explore_script("['!POST /a', '!GET /a', wait 2000, '?GET /a']"),
               "{causes: [{name: object-vanishes}], findings: [{fault: 'After toy.create on a, one "
               "toy.get call does not see the new object, although 1 before it did. This needs a "
               "read to go backwards.'}]}");
    CHECK_FITS(explore_script("['!POST /a', '!GET /a', wait 30000, '?GET /a']"), "{causes: []}");
}

TEST(an_api_that_is_never_stale_or_has_no_transient_error_gets_no_such_faults)
{
    struct api_traits consistent = traits;
    consistent.is_never_stale = true;
    json_t *script = test_json("['!POST /a', '?GET /a']");
    CHECK_FITS(search_all(&(struct simulated_client){play, script, apis_with(&consistent)}),
               "{findings: [{name: error-toy-get}]}");
    CHECK_FITS(search_all(&(struct simulated_client){play, script, apis_with(NULL)}),
               "{tried: []}");
}

TEST(faults_share_runs_only_while_that_pays)
{
    struct buffer scripts[2] = {0};
    for (int fragile = 0; fragile <= 1; fragile++) {
        /* Each object gets other calls, so none stands for another. */
        for (int i = 0; i < 16; i++) {
            const char *steps[] = {"POST /%c", "GET /%c?peek", "PUT /%c", "GET /%c", "DELETE /%c"};
            for (int k = 0; k < 5; k++) {
                if (k > 0 && (i >> (k - 1) & 1) == 0)
                    continue;
                buffer_printf(&scripts[fragile], "- '%c%.*s%c%s'\n", fragile ? '?' : '!',
                              (int)strcspn(steps[k], "%"), steps[k], 'a' + i,
                              strchr(steps[k], '%') + 2);
            }
        }
        json_t *summary = explore_script(scripts[fragile].data);
        json_int_t faults = (json_int_t)json_array_size(json_object_get(summary, "tried"));
        test_context("%d faults, %d runs, %d shared", (int)faults,
                     (int)value_integer(summary, "runs"),
                     (int)value_integer(summary, "shared_runs"));
        CHECK(faults > 100 && value_is_true(summary, "complete"));
        if (fragile)
            CHECK(value_integer(summary, "shared_runs") * 10 < faults);
        else
            CHECK(value_integer(summary, "runs") * 5 < faults);
        buffer_free(&scripts[fragile]);
    }
}

TEST(the_reports_speak_in_the_words_of_the_api)
{
    const struct simulated_client client = {play, test_json("['-POST /a_b']"), apis_with(&traits)};
    struct exploration *exploration = search_new(&client);
    json_t *summary = search_finish(&client, exploration, 1);
    const struct finding *finding = exploration_finding(exploration, "error-toy-create-gap");
    CHECK(finding != NULL);
    if (finding == NULL)
        return;
    struct buffer page = {0}, report = {0};
    index_page_write(summary, &page);
    CHECK_CONTAINS(page.data, "<dd>Gadget a_b is missing.</dd>");
    bug_report_write(summary, json_array_get(json_object_get(summary, "causes"), 0),
                     finding->scenario, "ok\nError: ```\n", "", &report);
    CHECK_CONTAINS(report.data, "# The client goes on after a 503 as if the call had worked.\n");
    CHECK_CONTAINS(report.data, "- **Damage:** Gadget a\\_b is missing.\n");
    CHECK_CONTAINS(report.data, "\n````text\nError: ```\n````\n");
    CHECK_CONTAINS(report.data, "   1  toy.create a_b: 503 Busy   <-- the fault\n");
    CHECK_CONTAINS(report.data, "```yaml\ndescription: ");
    CHECK_CONTAINS(report.data, "```sh\nraceway run error-toy-create-gap.yaml -- client\n```\n");
    buffer_free(&page);
    buffer_free(&report);
}

/* After a refusal it goes wrong in another way each time, or fails before any call. */
static int play_erratically(struct harness *harness, void *context)
{
    int *runs = context;
    if (*runs < 0)
        return 1;
    if (toy_send(harness, "POST /a")->status != 503)
        return 0;
    return (*runs)++ % 2 == 0 ? 0 : toy_send(harness, "POST /a")->status;
}

TEST(a_fault_whose_runs_all_go_wrong_is_never_passed_over)
{
    int runs = 0;
    struct simulated_client client = {play_erratically, &runs, apis_with(&traits)};
    struct exploration *exploration = search_new(&client);
    exploration->queue.filter.only = test_json("[error-*]");
    CHECK_FITS(search_finish(&client, exploration, 1), "{findings: [], complete: false}");
    CHECK_INT(summary_count_faults(exploration).abandoned, 1);

    exploration = search_new(&client);
    exploration->max_runs = 2;
    search_finish(&client, exploration, 1);
    runs = -1;
    exploration->max_runs = 3;
    search_finish(&client, exploration, 1);
    CHECK(summary_count_faults(exploration).unsettled > 0);
}
