#include "base/value.h"
#include "core/feed.h"
#include "core/stale_window.h"
#include "support/test.h"

enum {
    NAMES = 3,
    STEPS = 300,
    STALE_WINDOWS = 6,
    ABSENT = -1,
};

static const char *const names[NAMES] = {"a", "b", "c"};

/* The store beside a plain record of what was true at each revision. A value is its own revision.
 */
struct model {
    struct store store;
    struct collection *things;
    int truth[STEPS * 2 + 1][NAMES];
    struct stale_window stale_windows[STALE_WINDOWS];
    uint64_t hidden_changes_from[STALE_WINDOWS]
                                [NAMES]; /* the first revision that each stale window hides, or 0 */
    struct feed feed;
    uint64_t delivered;
};

static bool hides_from_all(struct stale_window *stale UNUSED, const struct view *view UNUSED)
{
    return true;
}

static int number_of(const struct record *record)
{
    return record != NULL ? (int)json_integer_value(record->value) : ABSENT;
}

static uint64_t first_hidden(const struct model *model, int name)
{
    uint64_t first = UINT64_MAX;
    for (int stale = 0; stale < STALE_WINDOWS; stale++)
        if (model->hidden_changes_from[stale][name] != 0 &&
            model->hidden_changes_from[stale][name] < first)
            first = model->hidden_changes_from[stale][name];
    return first;
}

static void check_event(struct feed *feed, const struct feed_event *event)
{
    struct model *model = CONTAINER(feed, struct model, feed);
    int name = event->name[0] - 'a';
    CHECK_INT(event->revision, ++model->delivered);
    CHECK(event->revision < first_hidden(model, name));
    CHECK_INT(number_of(event->before), model->truth[event->revision - 1][name]);
    CHECK_INT(number_of(event->after), model->truth[event->revision][name]);
}

static void write_some(struct model *model, uint64_t *random)
{
    int stale = (int)test_random(random, STALE_WINDOWS * 2);
    bool covered = stale < STALE_WINDOWS && model->stale_windows[stale].hidden_changes == NULL;
    for (uint64_t writes = 1 + test_random(random, 2); writes > 0; writes--) {
        int name = (int)test_random(random, NAMES);
        uint64_t revision = model->store.revision + 1;
        bool deletes = model->truth[revision - 1][name] != ABSENT && test_random(random, 3) == 0;
        memcpy(model->truth[revision], model->truth[revision - 1], sizeof(model->truth[0]));
        model->truth[revision][name] = deletes ? ABSENT : (int)revision;
        if (deletes)
            store_delete(model->things, names[name]);
        else
            store_put(model->things, names[name], json_integer((json_int_t)revision));
        if (covered && model->hidden_changes_from[stale][name] == 0)
            model->hidden_changes_from[stale][name] = revision;
    }
    if (covered)
        CHECK(stale_window_hide_fresh(&model->stale_windows[stale], &model->store));
}

static void lift(struct model *model, uint64_t stale)
{
    stale_window_close(&model->stale_windows[stale]);
    memset(model->hidden_changes_from[stale], 0, sizeof(model->hidden_changes_from[stale]));
}

static void check_views(struct model *model, uint64_t *random)
{
    uint64_t now = model->store.revision, forgotten = model->things->forgotten;
    struct view stale = {.observer = "reader"};
    struct view past = {.as_of = forgotten + test_random(random, now - forgotten + 1)};
    struct scan scan = view_scan(&stale, model->things, "");
    for (int name = 0; name < NAMES; name++) {
        uint64_t covered = first_hidden(model, name);
        int wanted = model->truth[covered == UINT64_MAX ? now : covered - 1][name];
        CHECK_INT(number_of(view_get(&stale, model->things, names[name])), wanted);
        CHECK_INT(number_of(store_get(model->things, names[name])), model->truth[now][name]);
        if (past.as_of != 0)
            CHECK_INT(number_of(view_get(&past, model->things, names[name])),
                      model->truth[past.as_of][name]);
        if (wanted != ABSENT && CHECK(scan_next(&scan)))
            CHECK_INT(number_of(scan.record), wanted);
    }
    CHECK(!scan_next(&scan));
}

TEST(views_and_feeds_give_only_states_that_once_were_true)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        test_context("seed %d", (int)seed);
        uint64_t random = seed;
        struct model *model = NEW(struct model);
        model->things = store_collection(&model->store, "things");
        model->things->history_limit = seed % 8;
        memset(model->truth[0], ABSENT, sizeof(model->truth[0]));
        for (int stale = 0; stale < STALE_WINDOWS; stale++)
            model->stale_windows[stale].hides = hides_from_all;
        model->feed = (struct feed){.deliver = check_event, .prefix = ""};
        feed_open(&model->feed, model->things);

        for (int step = 0; step < STEPS; step++) {
            if (test_random(&random, 3) == 0)
                lift(model, test_random(&random, STALE_WINDOWS));
            else
                write_some(model, &random);
            store_publish(&model->store);
            check_views(model, &random);
        }
        for (uint64_t stale = 0; stale < STALE_WINDOWS; stale++)
            lift(model, stale);
        store_publish(&model->store);
        CHECK_INT(model->delivered, model->store.revision);
        CHECK_INT(model->things->history.count, model->things->history_limit);
        feed_close(&model->feed);
        store_free(&model->store);
        free(model);
    }
}

TEST(a_deleted_object_leaves_only_its_generation)
{
    struct store store = {0};
    struct collection *things = store_collection(&store, "things");
    uint64_t born = store_put(things, "a", json_integer(1))->born;
    CHECK_INT(store_put(things, "a", json_integer(2))->born, born);
    store_delete(things, "a");
    store_delete(things, "a");
    store_publish(&store);
    CHECK_INT(things->entries.count, 0);
    CHECK_INT(store_generation(things, "a"), 1);
    CHECK(store_put(things, "a", json_integer(3))->born > born);
    store_free(&store);
}

TEST(a_scan_keeps_to_its_prefix_and_can_resume)
{
    struct store store = {0};
    struct collection *things = store_collection(&store, "things");
    static const char *const stored[] = {"b/2", "a/1", "b/1", "b0", "b/3"};
    for (size_t i = 0; i < COUNT(stored); i++)
        store_put(things, stored[i], json_null());
    store_put(things, "b/1", json_true());
    store_delete(things, "a/1");
    CHECK_INT(store_size(things, ""), 4);
    CHECK_INT(store_size(things, "a/"), 0);
    CHECK_INT(store_size(things, "b/"), 3);
    store_put(things, "a/2", json_null());
    CHECK_INT(store_size(things, "a/"), 1);
    store_delete(things, "a/2");
    CHECK_INT(store_size(things, ""), 4);
    static const char *const cases[][2] = {
        {"", "b/1 b/2 b/3 "}, {"b/1", "b/2 b/3 "}, {"b/25", "b/3 "}, {"c", ""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *seen = "";
        for (struct scan scan = view_scan_after(NULL, things, "b/", cases[i][0]); scan_next(&scan);)
            seen = test_text("%s%s ", seen, scan.name);
        CHECK_TEXT(seen, cases[i][1]);
    }
    store_free(&store);
}
