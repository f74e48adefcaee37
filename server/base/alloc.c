#include "base/alloc.h"

#include <stdio.h>
#include <string.h>

bool (*memory_gauge)(size_t size);

void *allocated(void *memory)
{
    if (memory == NULL) {
        fputs("raceway: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *xmalloc(size_t size)
{
    return allocated(malloc(size > 0 ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return allocated(calloc(count > 0 ? count : 1, size > 0 ? size : 1));
}

void *xrealloc(void *memory, size_t size)
{
    return allocated(realloc(memory, size > 0 ? size : 1));
}

char *xstrdup(const char *text)
{
    return allocated(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return allocated(strndup(text, length));
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text = NULL;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}
