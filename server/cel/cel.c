#include "cel/cel.h"

#include "base/text.h"
#include "cel/tree.h"

enum { MAX_CHARACTERS = 100 * 1000 };

void *cel_fail(struct cel_program *program, size_t offset, const char *format, ...)
{
    if (program->error.length > 0)
        return NULL;
    const char *line = program->source;
    size_t number = 1, column = 0;
    for (const char *at = line; at < program->source + offset; at++) {
        column = *at == '\n' ? 0 : column + ((*at & 0xc0) != 0x80);
        number += *at == '\n';
        line = *at == '\n' ? at + 1 : line;
    }
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_printf(&program->error, "ERROR: <input>:%zu:%zu: %s\n | %.*s\n | ", number, column + 1,
                  message, (int)strcspn(line, "\n"), line);
    while (column-- > 0)
        buffer_add(&program->error, ".");
    buffer_add(&program->error, "^");
    free(message);
    return NULL;
}

struct cel_program *cel_compile(const struct cel_environment *environment, const char *source,
                                struct buffer *error)
{
    struct cel_program *program = NEW(struct cel_program);
    program->source = source;
    if (text_characters(source) > MAX_CHARACTERS)
        buffer_printf(&program->error,
                      "ERROR: <input>:-1:0: expression code point size exceeds limit: size: %zu, "
                      "limit %d",
                      text_characters(source), MAX_CHARACTERS);
    else
        cel_parse(program);
    if (program->error.length == 0)
        cel_check(program, environment);
    program->source = NULL;
    if (program->error.length == 0)
        return program;
    buffer_add(error, program->error.data);
    cel_program_free(program);
    return NULL;
}

void cel_program_free(struct cel_program *program)
{
    if (program == NULL)
        return;
    for (struct cel_node *node = program->first_pattern; node != NULL; node = node->next_pattern)
        regex_free(node->pattern);
    cel_pool_free(&program->pool);
    buffer_free(&program->error);
    free(program);
}

bool cel_returns(const struct cel_program *program, enum cel_kind kind)
{
    return program->root->type->kind == kind || program->root->operation == OP_UNSUPPORTED;
}

bool cel_uses(const struct cel_program *program, size_t variable)
{
    return program->used_variables >> variable & 1;
}
