#include "support/test.h"

#include <CUnit/Basic.h>

#include "base/hash.h"
#include "base/node.h"
#include "base/text.h"

struct deferred {
    void (*release)(void *);
    void *value;
    struct deferred *next;
};

static struct deferred *deferred;
static const char *context;

void test_defer(void (*release)(void *), void *value)
{
    struct deferred *item = NEW(struct deferred);
    *item = (struct deferred){release, value, deferred};
    deferred = item;
}

static void end_test(void)
{
    context = NULL;
    while (deferred != NULL) {
        struct deferred *item = deferred;
        deferred = item->next;
        item->release(item->value);
        free(item);
    }
}

void test_register(const char *file, const char *name, void (*run)(void))
{
    if (!CU_registry_initialized())
        CU_initialize_registry();
    CU_pSuite suite = CU_get_suite(file);
    if (suite == NULL)
        suite = CU_add_suite_with_setup_and_teardown(file, NULL, NULL, NULL, end_test);
    CU_add_test(suite, name, run);
}

static const char *keep_formatted(const char *format, va_list arguments)
{
    char *text = xvasprintf(format, arguments);
    test_defer(free, text);
    return text;
}

const char *test_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_formatted(format, arguments);
    va_end(arguments);
    return text;
}

void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    context = keep_formatted(format, arguments);
    va_end(arguments);
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *test_keep(json_t *value)
{
    test_defer(release_json, value);
    return value;
}

json_t *test_json(const char *yaml)
{
    struct problem problem = {0};
    struct node *root = node_parse(yaml, strlen(yaml), &problem);
    check_that(HERE, root != NULL, "the test's own YAML is bad: %s: %s", problem.message, yaml);
    json_t *value = node_to_json(root);
    node_free(root);
    free(problem.message);
    return test_keep(value);
}

uint64_t test_random(uint64_t *state, uint64_t bound)
{
    *state = hash_number(*state, 1);
    return *state % bound;
}

bool check_that(const char *file, int line, bool held, const char *format, ...)
{
    const char *message = "";
    if (!held) {
        va_list arguments;
        va_start(arguments, format);
        message = test_text("%s%s%s", context != NULL ? context : "", context != NULL ? ": " : "",
                            keep_formatted(format, arguments));
        va_end(arguments);
    }
    CU_assertImplementation(held, (unsigned)line, message, file, "", CU_FALSE);
    return held;
}

bool check_int(const char *file, int line, const char *what, long long actual, long long wanted)
{
    return check_that(file, line, actual == wanted, "%s is %lld, not %lld", what, actual, wanted);
}

static const char *shown(const char *text)
{
    return text != NULL ? text : "(null)";
}

bool check_text(const char *file, int line, const char *what, const char *actual,
                const char *wanted)
{
    return check_that(file, line, actual == wanted || text_is(actual, wanted),
                      "%s is\n\t%s\nnot\n\t%s", what, shown(actual), shown(wanted));
}

bool check_contains(const char *file, int line, const char *what, const char *actual,
                    const char *part)
{
    return check_that(file, line, actual != NULL && strstr(actual, part) != NULL,
                      "%s is\n\t%s\nwithout\n\t%s", what, shown(actual), part);
}

static bool fits(json_t *actual, json_t *wanted)
{
    const char *key;
    size_t index;
    json_t *member;
    if (!json_is_object(wanted) && !json_is_array(wanted))
        return json_equal(actual != NULL ? actual : json_null(), wanted);
    if (actual == NULL || json_typeof(actual) != json_typeof(wanted) ||
        json_array_size(actual) != json_array_size(wanted))
        return false;
    json_object_foreach (wanted, key, member)
        if (!fits(json_object_get(actual, key), member))
            return false;
    json_array_foreach (wanted, index, member)
        if (!fits(json_array_get(actual, index), member))
            return false;
    return true;
}

bool check_json(const char *file, int line, const char *what, json_t *actual, const char *wanted,
                bool exact)
{
    json_t *value = test_json(wanted);
    bool held = exact ? json_equal(actual, value) : fits(actual, value);
    char *text = held ? NULL : json_dumps(actual, JSON_ENCODE_ANY);
    check_that(file, line, held, "%s is\n\t%s\nnot\n\t%s", what, shown(text), wanted);
    free(text);
    return held;
}

int main(int count, char **arguments)
{
    for (CU_pSuite suite = CU_get_registry()->pSuite; count > 1 && suite; suite = suite->pNext)
        CU_set_suite_active(suite, strstr(suite->pName, arguments[1]) != NULL);
    CU_set_fail_on_inactive(CU_FALSE);
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
