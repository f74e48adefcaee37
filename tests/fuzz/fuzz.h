/* Each file in targets/ tries one parser on any bytes, and aborts if a promise of that parser is
 * broken. fuzzer.c runs a target under libFuzzer, and corpus.c replays what that has kept. */
#pragma once

#include "base/buffer.h"

struct target {
    const char *name;
    /* `input` is followed by a NUL, and may hold others. */
    void (*run)(const struct buffer *input);
    /* Inputs are YAML or JSON, and best mutated as trees. */
    bool structured;
};

extern const struct target fuzz_cel, fuzz_engine, fuzz_form, fuzz_patch, fuzz_protobuf,
    fuzz_request, fuzz_scenario, fuzz_selector, fuzz_webhook;

/* Ends the program if there is none of that name. */
const struct target *target_named(const char *name);

void target_run(const struct target *target, const void *data, size_t length);

/* A new value from YAML or JSON text, or NULL. */
json_t *fuzz_document(const void *data, size_t length);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* Shows both values if they differ. Either may be NULL. */
#define REQUIRE_SAME(value, other) fuzz_require_same(__FILE__, __LINE__, value, other)

_Noreturn void fuzz_fail(const char *file, int line, const char *promise);
void fuzz_require_same(const char *file, int line, const json_t *value, const json_t *other);
