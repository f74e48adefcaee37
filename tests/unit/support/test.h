/* Unit tests register themselves, and each file is a CUnit suite:
 *
 *     TEST(a_deleted_object_is_gone)
 *     {
 *         CHECK_INT(count, 0);
 *     }
 *
 * `unit_tests TEXT` runs the files whose paths hold TEXT. A failed check does not end its test. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/alloc.h"

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

#define HERE __FILE__, __LINE__

/* Each returns whether it held. */
#define CHECK(condition) check_that(HERE, condition, "%s", #condition)
#define CHECK_INT(actual, wanted) check_int(HERE, #actual, (long long)(actual), (long long)(wanted))
#define CHECK_TEXT(actual, wanted) check_text(HERE, #actual, actual, wanted)
#define CHECK_CONTAINS(actual, part) check_contains(HERE, #actual, actual, part)
/* `wanted` is YAML. CHECK_FITS lets objects have more keys; null there means absent. */
#define CHECK_JSON(actual, wanted) check_json(HERE, #actual, actual, wanted, true)
#define CHECK_FITS(actual, wanted) check_json(HERE, #actual, actual, wanted, false)

void test_register(const char *file, const char *name, void (*run)(void));

/* Names the table row or seed that the following checks are about, until the test ends. */
void test_context(const char *format, ...) PRINTF_LIKE(1, 2);

/* Both results are freed when the test ends. */
const char *test_text(const char *format, ...) PRINTF_LIKE(1, 2);
json_t *test_json(const char *yaml);

/* Returns `value`, and releases it when the test ends. */
json_t *test_keep(json_t *value);

/* Calls `release` when the test ends, latest first. */
void test_defer(void (*release)(void *), void *value);

/* The next number below `bound` from a generator that is all in `*state`. */
uint64_t test_random(uint64_t *state, uint64_t bound);

bool check_that(const char *file, int line, bool held, const char *format, ...) PRINTF_LIKE(4, 5);
bool check_int(const char *file, int line, const char *what, long long actual, long long wanted);
bool check_text(const char *file, int line, const char *what, const char *actual,
                const char *wanted);
bool check_contains(const char *file, int line, const char *what, const char *actual,
                    const char *part);
bool check_json(const char *file, int line, const char *what, json_t *actual, const char *wanted,
                bool exact);
