/* An expression's syntax tree, and the passes that build it. All of it is in the program's pool. */
#pragma once

#include "cel/cel.h"
#include "cel/library.h"

enum cel_operation {
    OP_LITERAL,
    OP_NAME,     /* until the checker makes it one of the next two, or a literal */
    OP_VARIABLE, /* the environment's, at `index` */
    OP_LOCAL,    /* a macro's, `index` scopes out */
    OP_SELECT,   /* a.b */
    OP_SELECT_OPTIONAL,
    OP_HAS,
    OP_CALL,
    OP_OR_ELSE, /* a call whose second argument is evaluated only if the first is empty */
    OP_AND,
    OP_OR,
    OP_CHOICE,
    OP_LIST,
    OP_MAP,   /* keys and values take turns */
    OP_MACRO, /* the range, a filter if there is one, and the body */
    OP_UNSUPPORTED,
};

enum cel_macro {
    MACRO_ALL,
    MACRO_EXISTS,
    MACRO_EXISTS_ONE,
    MACRO_FILTER,
    MACRO_LIST,
    MACRO_MAP,
    MACRO_MAP_ENTRIES,
    MACRO_OPTIONAL,
    MACRO_OPTIONAL_FLAT,
};

/* A function that a call's types fit. Which of them is called is decided by the values' kinds. */
struct cel_overload {
    const struct cel_function *function;
    uint32_t kinds[CEL_MAX_ARGUMENTS]; /* a bit for each that is allowed */
    const struct cel_type *opaque[CEL_MAX_ARGUMENTS];
};

struct cel_node {
    enum cel_operation operation;
    size_t offset, depth;
    const char *name;
    struct cel_node **operands;
    size_t count;
    bool is_method;
    bool is_optional;       /* an item or a value of a literal, written with a ? */
    struct cel_value value; /* a literal, a list of them, or a selected field's name in JSON */
    enum cel_macro macro;
    const char *locals[2]; /* the macro's; the second may be NULL */

    /* The checker sets these. */
    const struct cel_type *type;
    size_t index;
    struct cel_overload *overloads;
    size_t overload_count;
    struct regex *pattern;         /* of a call with a literal regular expression */
    struct cel_node *next_pattern; /* the next node with one */
};

/* The steps in which Go's implementation finds mistakes. One that finds any is the last. */
enum cel_stage { STAGE_SYNTAX, STAGE_TYPES, STAGE_LITERALS, STAGE_INSTANTIATION };

enum { CEL_MAX_MISTAKES = 10 };

struct cel_mistake {
    size_t offset;
    const char *message;
};

struct cel_program {
    struct cel_pool pool;
    const char *source;
    struct cel_node *root, *first_pattern;
    uint32_t used_variables; /* a bit for each */
    /* Those of the earliest stage that has any, in the order of the source. */
    struct cel_mistake mistakes[CEL_MAX_MISTAKES];
    size_t mistake_count;
    enum cel_stage failed_stage;
};

/* Records a mistake. Of those in the syntax and in the instantiation, only the first counts. */
void cel_fail(struct cel_program *program, enum cel_stage stage, size_t offset, const char *format,
              ...) PRINTF_LIKE(4, 5);

/* Each leaves mistakes in the program if it fails. */
void cel_parse(struct cel_program *program);
void cel_check(struct cel_program *program, const struct cel_environment *environment);
