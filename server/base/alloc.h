/* Allocation that cannot fail: running out of memory ends the program. Release with free(). */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NEW(type) ((type *)xcalloc(1, sizeof(type)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define UNUSED __attribute__((unused))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Passes on what a library has allocated, or ends the program if it could not. */
NEVER_NULL void *allocated(void *memory);

/* Work whose size a client chooses asks first, and is refused if the answer is no. Without a gauge,
 * which only a process under a cap on memory has, there is always room. */
extern bool (*memory_gauge)(size_t size);

static inline bool memory_has_room(size_t size)
{
    return memory_gauge == NULL || memory_gauge(size);
}

/* The text of an answer is held several times over: by the records that it is made of, in a buffer
 * that grows by doubling, and on its way out. */
static inline bool memory_has_room_for_answer(size_t length)
{
    return memory_has_room(4 * length);
}

#define MEMORY_REFUSAL "Raceway is too close to its memory limit to build an answer of this size"

NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xrealloc(void *memory, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2);
NEVER_NULL char *xvasprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
