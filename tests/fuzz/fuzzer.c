/* libFuzzer's hooks. Usage: fuzzer --target=NAME [LIBFUZZER_OPTION...] FOLDER_OR_FILE... */
#include <stdint.h>

#include "base/text.h"
#include "cli/files.h"
#include "fuzz.h"
#include "mutator.h"

enum { MAX_DICTIONARY_SIZE = 1 << 20 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const struct target *target;
static json_t *words;

/* Each line of the dictionary is a quoted string. */
static void read_words(const char *path)
{
    struct buffer text = {0};
    REQUIRE(file_read(path, MAX_DICTIONARY_SIZE, &text));
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n")) != NULL;)
        json_array_append_new(words, json_loads(line, JSON_DECODE_ANY, NULL));
    buffer_free(&text);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    const char *name = "";
    words = json_pack("[s]", "");
    for (int i = 1; i < *count; i++) {
        const char *argument = (*arguments)[i];
        if (text_after(argument, "--target=") != NULL)
            name = text_after(argument, "--target=");
        if (text_after(argument, "-dict=") != NULL)
            read_words(text_after(argument, "-dict="));
    }
    target = target_named(name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target_run(target, data, size);
    return 0;
}

/* Takes over `document`. Returns its size in `out`, or 0 if it does not fit. */
static size_t put_document(json_t *document, uint8_t *out, size_t room)
{
    struct buffer text = {0};
    buffer_add_json(&text, document);
    size_t size = text.length <= room ? text.length : 0;
    memcpy(out, buffer_text(&text), size);
    buffer_free(&text);
    json_decref(document);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    json_t *document = target->structured && seed % 5 > 0 ? fuzz_document(data, size) : NULL;
    size_t mutated = 0;
    if (document != NULL) {
        mutate_tree(document, words, seed);
        mutated = put_document(document, data, room);
    }
    return mutated > 0 ? mutated : LLVMFuzzerMutate(data, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed)
{
    json_t *document = target->structured ? fuzz_document(data, size) : NULL;
    json_t *donor = document != NULL ? fuzz_document(other, other_size) : NULL;
    if (donor != NULL)
        graft_tree(document, donor, seed);
    json_decref(donor);
    return document != NULL ? put_document(document, out, room) : 0;
}
