/* A pack holds many inputs in one text file. Each is followed by a line of "%%", and has its
 * percent signs and unprintable bytes, line feeds aside, percent-encoded.
 *
 *     fuzz_corpus replay TARGET PACK...    runs the target on each input
 *     fuzz_corpus unpack FOLDER PACK...    writes each input to a file of its own
 *     fuzz_corpus pack FILE...             prints a pack
 */
#include <ctype.h>
#include <event2/http.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/text.h"
#include "cli/files.h"
#include "fuzz.h"

#define SEPARATOR "\n%%\n"

enum { MAX_FILE_SIZE = 16 << 20 };

typedef void input_fn(const char *argument, const char *data, size_t length);

static struct buffer must_read(const char *path)
{
    struct buffer contents = {0};
    if (!file_read(path, MAX_FILE_SIZE, &contents)) {
        perror(path);
        exit(2);
    }
    return contents;
}

static void replay(const char *target, const char *data, size_t length)
{
    target_run(target_named(target), data, length);
}

static void unpack(const char *folder, const char *data, size_t length)
{
    char *name = xasprintf("%016" PRIx64, hash_bytes(0, data, length));
    REQUIRE(file_write(folder, name, data, length, 0644));
    free(name);
}

static void each_input(const char *path, input_fn *take, const char *argument)
{
    struct buffer pack = must_read(path);
    size_t count = 0;
    char *start = pack.data, *end;
    for (; start != NULL && (end = strstr(start, SEPARATOR)) != NULL; count++) {
        *end = '\0';
        size_t length;
        char *input = allocated(evhttp_uridecode(start, 0, &length));
        take(argument, input, length);
        free(input);
        start = end + strlen(SEPARATOR);
    }
    REQUIRE(count > 0 && *start == '\0');
    printf("%s: %zu inputs\n", path, count);
    buffer_free(&pack);
}

static void pack(const char *path)
{
    struct buffer input = must_read(path);
    for (size_t i = 0; i < input.length; i++) {
        unsigned char byte = (unsigned char)input.data[i];
        printf(byte == '\n' || (isprint(byte) && byte != '%') ? "%c" : "%%%02X", byte);
    }
    fputs(SEPARATOR, stdout);
    buffer_free(&input);
}

int main(int count, char **arguments)
{
    const char *verb = arguments[1];
    if (text_is(verb, "pack")) {
        for (int i = 2; i < count; i++)
            pack(arguments[i]);
    } else if (count > 3 && (text_is(verb, "replay") || text_is(verb, "unpack"))) {
        for (int i = 3; i < count; i++)
            each_input(arguments[i], text_is(verb, "replay") ? replay : unpack, arguments[2]);
    } else {
        fputs("usage: fuzz_corpus replay TARGET PACK... | unpack FOLDER PACK... | pack FILE...\n",
              stderr);
        return 2;
    }
    return 0;
}
