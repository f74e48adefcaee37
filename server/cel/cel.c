#include "cel/cel.h"

#include "base/text.h"
#include "cel/tree.h"

enum { MAX_CHARACTERS = 100 * 1000, MAX_QUOTED_LINE = 16 << 10 };

void cel_fail(struct cel_program *program, enum cel_stage stage, size_t offset, const char *format,
              ...)
{
    if (program->mistake_count == 0 || stage < program->failed_stage) {
        program->mistake_count = 0;
        program->failed_stage = stage;
    }
    size_t most = stage == STAGE_TYPES || stage == STAGE_LITERALS ? CEL_MAX_MISTAKES : 1;
    if (stage > program->failed_stage || program->mistake_count == most)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    struct cel_mistake *place = &program->mistakes[program->mistake_count++];
    for (; place > program->mistakes && place[-1].offset > offset; place--)
        *place = place[-1];
    *place = (struct cel_mistake){offset, cel_pool_copy(&program->pool, message, strlen(message))};
    free(message);
}

static void describe_mistake(struct buffer *out, const char *source, struct cel_mistake mistake)
{
    const char *line = source;
    size_t number = 1, column = 0;
    for (const char *at = line; at < source + mistake.offset; at++) {
        column = *at == '\n' ? 0 : column + ((*at & 0xc0) != 0x80);
        number += *at == '\n';
        line = *at == '\n' ? at + 1 : line;
    }
    buffer_printf(out, CEL_ERROR_MARK "%zu:%zu: %s", number, column + 1, mistake.message);
    size_t length = strcspn(line, "\n");
    if (length > MAX_QUOTED_LINE)
        return;
    buffer_printf(out, "\n | %.*s\n | ", (int)length, line);
    while (column-- > 0)
        buffer_add(out, ".");
    buffer_add(out, "^");
}

struct cel_program *cel_compile(const struct cel_environment *environment, const char *source,
                                struct buffer *error)
{
    if (text_characters(source) > MAX_CHARACTERS) {
        buffer_printf(error,
                      CEL_ERROR_MARK
                      "-1:0: expression code point size exceeds limit: size: %zu, limit %d",
                      text_characters(source), MAX_CHARACTERS);
        return NULL;
    }
    struct cel_program *program = NEW(struct cel_program);
    program->source = source;
    cel_parse(program);
    if (program->mistake_count == 0)
        cel_check(program, environment);
    program->source = NULL;
    if (program->mistake_count == 0)
        return program;
    for (size_t i = 0; i < program->mistake_count; i++) {
        buffer_add(error, i > 0 ? "\n" : "");
        if (program->failed_stage == STAGE_INSTANTIATION)
            buffer_add(error, program->mistakes[i].message);
        else
            describe_mistake(error, source, program->mistakes[i]);
    }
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
