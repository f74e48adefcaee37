/* Gives each node its type, and resolves names and functions. After an error, a type is dyn. */
#include "base/read.h"
#include "base/text.h"
#include "cel/overload.h"

#define DYN (&cel_types[CEL_DYN])
#define BOOL (&cel_types[CEL_BOOL])
#define MISMATCH "expected type '%s' but found '%s'"

struct declared_local {
    const struct declared_local *outer;
    const char *name;
    const struct cel_type *type;
};

struct cel_checker {
    struct cel_program *program;
    const struct cel_environment *environment;
    const struct declared_local *locals;
    size_t in_format; /* the arguments of format() may be of mixed types */
};

static const struct cel_type *check(struct cel_checker *checker, struct cel_node *node);

/* `format` has a %s for each type that is not NULL. */
static const struct cel_type *fail_with_types(struct cel_checker *checker, enum cel_stage stage,
                                              const struct cel_node *node, const char *format,
                                              const struct cel_type *type,
                                              const struct cel_type *other)
{
    struct buffer first = {0}, second = {0};
    cel_type_describe(&first, type);
    cel_type_describe(&second, other != NULL ? other : type);
    cel_fail(checker->program, stage, node->offset, format, first.data, second.data);
    buffer_free(&first);
    buffer_free(&second);
    return DYN;
}

static const struct cel_type *fail_mismatch(struct cel_checker *checker,
                                            const struct cel_node *node,
                                            const struct cel_type *wanted)
{
    return fail_with_types(checker, STAGE_TYPES, node, MISMATCH, wanted, node->type);
}

static const struct cel_type *fail_undeclared(struct cel_checker *checker,
                                              const struct cel_node *node)
{
    cel_fail(checker->program, STAGE_TYPES, node->offset,
             "undeclared reference to '%s' (in container '')", node->name);
    return DYN;
}

static const struct cel_type *fail_overload(struct cel_checker *checker,
                                            const struct cel_node *call)
{
    struct buffer types = {0};
    buffer_add(&types, call->is_method ? "" : "(");
    for (size_t i = 0; i < call->count; i++) {
        cel_type_describe(&types, call->operands[i]->type);
        buffer_add(&types, call->is_method && i == 0 ? ".(" : i + 1 < call->count ? ", " : "");
    }
    cel_fail(checker->program, STAGE_TYPES, call->offset,
             "found no matching overload for '%s' applied to '%s)'", call->name, types.data);
    buffer_free(&types);
    return DYN;
}

static void expect_type(struct cel_checker *checker, struct cel_node *node,
                        const struct cel_type *wanted)
{
    if (cel_type_unify(wanted, check(checker, node)) == NULL)
        fail_mismatch(checker, node, wanted);
}

static const struct cel_type *derive(struct cel_checker *checker, enum cel_kind kind,
                                     const struct cel_type *key, const struct cel_type *item)
{
    return cel_type_derive(&checker->program->pool, kind, key, item);
}

/* Appends "a.b" for a short chain of selections from a name. False for anything else. */
static bool add_qualified_name(struct buffer *out, const struct cel_node *node, size_t most_parts)
{
    if (node->operation == OP_SELECT && most_parts > 1 &&
        add_qualified_name(out, node->operands[0], most_parts - 1))
        buffer_add(out, ".");
    else if (node->operation != OP_NAME)
        return false;
    buffer_add(out, node->name);
    return true;
}

/* Makes a literal of a node that names a type, such as int or google.protobuf.Duration. */
static bool resolve_type_name(struct cel_checker *checker, struct cel_node *node)
{
    struct buffer name = {0};
    const char *found = NULL;
    if (add_qualified_name(&name, node, 3)) {
        const struct cel_type *type = cel_type_named(checker->environment, name.data, name.length);
        found = type != NULL && type->kind == CEL_OPAQUE ? type->name : NULL;
        for (enum cel_kind kind = CEL_NULL; kind <= CEL_TYPE; kind++)
            if (text_is(name.data, cel_type_name(&cel_empty(kind))))
                found = cel_type_name(&cel_empty(kind));
    }
    buffer_free(&name);
    if (found != NULL) {
        node->operation = OP_LITERAL;
        node->value = (struct cel_value){CEL_TYPE, .text = found, .size = strlen(found)};
    }
    return found != NULL;
}

static const struct cel_type *check_name(struct cel_checker *checker, struct cel_node *node)
{
    node->index = 0;
    for (const struct declared_local *local = checker->locals; local != NULL;
         local = local->outer, node->index++)
        if (text_is(local->name, node->name)) {
            node->operation = OP_LOCAL;
            return local->type;
        }
    const struct cel_variable *variables = checker->environment->variables;
    for (node->index = 0; variables[node->index].name != NULL; node->index++)
        if (text_is(variables[node->index].name, node->name)) {
            const struct cel_type *type = variables[node->index].type;
            node->operation = type != NULL ? OP_VARIABLE : OP_UNSUPPORTED;
            checker->program->used_variables |= 1U << node->index;
            return type != NULL ? type : DYN;
        }
    return resolve_type_name(checker, node) ? &cel_types[CEL_TYPE] : fail_undeclared(checker, node);
}

/* The fields and methods of what is not supported are not known either. */
static bool follows_unsupported(struct cel_node *node)
{
    if (node->operands[0]->operation != OP_UNSUPPORTED)
        return false;
    node->operation = OP_UNSUPPORTED;
    node->name = node->operands[0]->name;
    return true;
}

/* A field whose name is no identifier is written with escapes, as in x__dash__prop. A reserved
 * word may be written as __namespace__. */
static struct cel_value unescape_field(struct cel_checker *checker, const char *name)
{
    static const char *const escapes[][2] = {
        {"__underscores__", "__"}, {"__dot__", "."}, {"__dash__", "-"}, {"__slash__", "/"}};
    size_t length = strlen(name);
    char *plain = cel_pool_alloc(&checker->program->pool, length + 1), *end = plain;
    for (const char *at = name; *at != '\0';) {
        size_t i = 0;
        while (i < COUNT(escapes) && text_after(at, escapes[i][0]) == NULL)
            i++;
        end = i < COUNT(escapes) ? stpcpy(end, escapes[i][1]) : mempcpy(end, at, 1);
        at += i < COUNT(escapes) ? strlen(escapes[i][0]) : 1;
    }
    if (end == plain + length && length > 4 && text_after(name, "__") &&
        text_ends_with(name, "__")) {
        plain += 2;
        *(end -= 2) = '\0';
    }
    return (struct cel_value){CEL_STRING, .text = plain, .size = (size_t)(end - plain)};
}

static const struct cel_type *check_selection(struct cel_checker *checker, struct cel_node *node)
{
    if (node->operation == OP_SELECT && resolve_type_name(checker, node))
        return &cel_types[CEL_TYPE];
    const struct cel_type *target = check(checker, node->operands[0]), *field = DYN;
    if (follows_unsupported(node))
        return DYN;
    bool is_optional = node->operation == OP_SELECT_OPTIONAL || target->kind == CEL_OPTIONAL;
    target = target->kind == CEL_OPTIONAL ? target->item : target;
    node->value = (struct cel_value){CEL_STRING, .text = node->name, .size = strlen(node->name)};
    if (target->kind == CEL_OBJECT) {
        node->value = unescape_field(checker, node->name);
        field = target->field(target, node->value.text);
    } else if (target->kind == CEL_MAP) {
        field = target->item;
    } else if (!cel_type_is_loose(target)) {
        fail_with_types(checker, STAGE_TYPES, node, "type '%s' does not support field selection",
                        target, NULL);
    }
    if (field == NULL) {
        cel_fail(checker->program, STAGE_TYPES, node->offset, "undefined field '%s'", node->name);
        return DYN;
    }
    if (node->operation == OP_HAS)
        return BOOL;
    return is_optional ? derive(checker, CEL_OPTIONAL, NULL, field) : field;
}

/* What looks like a method of `sets` in sets.contains(a, b) is a function with a dotted name. */
static void resolve_qualified_function(struct cel_checker *checker, struct cel_node *call)
{
    struct buffer name = {0};
    if (add_qualified_name(&name, call->operands[0], 1)) {
        buffer_printf(&name, ".%s", call->name);
        if (cel_has_function(checker->environment, name.data)) {
            call->name = cel_pool_copy(&checker->program->pool, name.data, name.length);
            call->is_method = false;
            call->operands++;
            call->count--;
        }
    }
    buffer_free(&name);
}

/* A literal that is no regular expression, or that cannot be converted, is an error already. */
static void check_literal_argument(struct cel_checker *checker, struct cel_node *call)
{
    struct cel_program *program = checker->program;
    const struct cel_function *function = call->overloads->function;
    const struct cel_node *argument = NULL;
    if (function->cost == CEL_COST_REGEX)
        argument = call->operands[1];
    else if (text_is_among(call->name, WORDS("int", "uint", "double", "bool", "string", "duration",
                                             "timestamp")))
        argument = call->operands[0];
    if (argument == NULL || argument->operation != OP_LITERAL)
        return;
    struct buffer problem = {0};
    if (function->cost == CEL_COST_REGEX) {
        call->pattern = regex_compile(argument->value.text, REGEX_GO, &problem);
        call->next_pattern = program->first_pattern;
        program->first_pattern = call;
    } else {
        struct cel_run run = {UINT32_MAX};
        struct cel_value result =
            function->call(&(struct cel_call){&run, &argument->value, 1, function->variant});
        if (result.kind == CEL_ERROR)
            buffer_add(&problem, result.text);
        cel_pool_free(&run.pool);
    }
    if (problem.length > 0 && text_is_among(call->name, WORDS("matches", "duration", "timestamp")))
        cel_fail(program, STAGE_LITERALS, argument->offset, "invalid %s argument", call->name);
    else if (problem.length > 0)
        cel_fail(program, STAGE_INSTANTIATION, argument->offset, "%s", problem.data);
    buffer_free(&problem);
}

/* Tries a literal format on a zero of each argument's type. */
static void check_format(struct cel_checker *checker, const struct cel_node *call)
{
    const struct cel_node *text = call->operands[0], *list = call->operands[1];
    if (text->operation != OP_LITERAL || list->operation != OP_LIST)
        return;
    struct cel_run run = {UINT32_MAX};
    struct cel_value zeros = cel_empty(CEL_LIST);
    for (size_t i = 0; i < list->count; i++) {
        const struct cel_type *type = list->operands[i]->type;
        bool is_unknown = cel_type_is_loose(type) || list->operands[i]->is_optional;
        cel_push(&run, &zeros,
                 is_unknown ? cel_empty(CEL_DYN)
                 : type->kind == CEL_STRING || type->kind == CEL_BYTES || type->kind == CEL_TYPE
                     ? cel_text(&run, type->kind, "", 0)
                     : (struct cel_value){type->kind, type});
    }
    size_t culprit;
    struct cel_value result = cel_try_format(&run, &text->value, &zeros, &culprit);
    if (result.kind == CEL_ERROR && run.unsupported == NULL)
        cel_fail(checker->program, STAGE_LITERALS,
                 (culprit < list->count ? list->operands[culprit] : call)->offset, "%s",
                 result.text);
    cel_pool_free(&run.pool);
}

static const struct cel_type *check_call(struct cel_checker *checker, struct cel_node *call)
{
    if (call->is_method)
        resolve_qualified_function(checker, call);
    bool is_format = text_is(call->name, "format");
    checker->in_format += is_format;
    for (size_t i = 0; i < call->count; i++)
        check(checker, call->operands[i]);
    checker->in_format -= is_format;
    if (call->is_method && follows_unsupported(call))
        return DYN;
    const struct cel_type *type = cel_resolve(checker->environment, &checker->program->pool, call);
    if (type == NULL)
        return cel_has_function(checker->environment, call->name) ? fail_overload(checker, call)
                                                                  : fail_undeclared(checker, call);
    check_literal_argument(checker, call);
    if (is_format)
        check_format(checker, call);
    if (text_is(call->name, "or") || text_is(call->name, "orValue"))
        call->operation = OP_OR_ELSE;
    return type;
}

static const struct cel_type *check_choice(struct cel_checker *checker, struct cel_node *node)
{
    for (size_t i = 0; i < node->count; i++)
        check(checker, node->operands[i]);
    const struct cel_type *type = cel_type_unify(node->operands[1]->type, node->operands[2]->type);
    if (type == NULL || cel_type_unify(BOOL, node->operands[0]->type) == NULL)
        return fail_overload(checker, node);
    return type;
}

/* The one type of every `stride`th operand of a literal. */
static const struct cel_type *check_elements(struct cel_checker *checker, struct cel_node *literal,
                                             size_t first, size_t stride)
{
    const struct cel_type *shared = &cel_types[CEL_OPEN];
    bool is_mixed = false;
    for (size_t i = first; i < literal->count; i += stride) {
        struct cel_node *element = literal->operands[i];
        const struct cel_type *type = check(checker, element);
        if (element->is_optional && type->kind == CEL_OPTIONAL)
            type = type->item;
        else if (element->is_optional && !cel_type_is_loose(type))
            fail_mismatch(checker, element, derive(checker, CEL_OPTIONAL, NULL, type));
        const struct cel_type *unified = cel_type_unify(shared, type);
        if (checker->in_format == 0 && !is_mixed && i > first &&
            (unified == NULL || shared->kind != type->kind)) {
            fail_with_types(checker, STAGE_LITERALS, element, MISMATCH, shared, type);
            is_mixed = true;
        }
        shared = unified != NULL && !is_mixed ? unified : DYN;
    }
    return shared;
}

/* A list of literals is built once, and then costs nothing, as in Go. */
static void fold_list(struct cel_checker *checker, struct cel_node *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->operands[i]->operation != OP_LITERAL || list->operands[i]->is_optional)
            return;
    struct cel_value *items = cel_pool_alloc(&checker->program->pool, list->count * sizeof(*items));
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->operands[i]->value;
    list->value = (struct cel_value){CEL_LIST, .items = items, .size = list->count};
}

/* The type of a macro, given that of its first variable. */
static const struct cel_type *check_macro_body(struct cel_checker *checker, struct cel_node *node,
                                               const struct cel_type *first)
{
    struct cel_node *body = node->operands[node->count - 1];
    if (node->count == 3)
        expect_type(checker, node->operands[1], BOOL);
    switch (node->macro) {
    case MACRO_LIST:
        return derive(checker, CEL_LIST, NULL, check(checker, body));
    case MACRO_MAP:
        return derive(checker, CEL_MAP, first, check(checker, body));
    case MACRO_OPTIONAL:
        return derive(checker, CEL_OPTIONAL, NULL, check(checker, body));
    case MACRO_MAP_ENTRIES:
    case MACRO_OPTIONAL_FLAT:
        expect_type(checker, body,
                    &cel_types[node->macro == MACRO_MAP_ENTRIES ? CEL_MAP : CEL_OPTIONAL]);
        return body->type;
    default:
        expect_type(checker, body, BOOL);
        return node->macro == MACRO_FILTER ? derive(checker, CEL_LIST, NULL, first) : BOOL;
    }
}

static const struct cel_type *check_macro(struct cel_checker *checker, struct cel_node *node)
{
    const struct cel_type *range = check(checker, node->operands[0]), *key = DYN, *item = DYN;
    bool wants_optional = node->macro == MACRO_OPTIONAL || node->macro == MACRO_OPTIONAL_FLAT;
    if (range->item != NULL && wants_optional == (range->kind == CEL_OPTIONAL)) {
        key = range->kind == CEL_MAP ? range->key : &cel_types[CEL_INT];
        item = range->item;
    } else if (!cel_type_is_loose(range) && wants_optional) {
        fail_mismatch(checker, node->operands[0], &cel_types[CEL_OPTIONAL]);
    } else if (!cel_type_is_loose(range)) {
        fail_with_types(checker, STAGE_TYPES, node->operands[0],
                        "expression of type '%s' cannot be range of a comprehension (must be "
                        "list, map, or dynamic)",
                        range, NULL);
    }
    bool has_two = node->locals[1] != NULL;
    struct declared_local first = {checker->locals, node->locals[0],
                                   has_two || range->kind == CEL_MAP ? key : item};
    struct declared_local second = {&first, node->locals[1], item};
    checker->locals = has_two ? &second : &first;
    const struct cel_type *type = check_macro_body(checker, node, first.type);
    checker->locals = first.outer;
    return type;
}

static const struct cel_type *type_of(struct cel_checker *checker, struct cel_node *node)
{
    switch (node->operation) {
    case OP_LITERAL:
        return &cel_types[node->value.kind];
    case OP_NAME:
        return check_name(checker, node);
    case OP_SELECT:
    case OP_SELECT_OPTIONAL:
    case OP_HAS:
        return check_selection(checker, node);
    case OP_CALL:
        return check_call(checker, node);
    case OP_AND:
    case OP_OR:
        for (size_t i = 0; i < node->count; i++)
            expect_type(checker, node->operands[i], BOOL);
        return BOOL;
    case OP_CHOICE:
        return check_choice(checker, node);
    case OP_LIST: {
        const struct cel_type *item = check_elements(checker, node, 0, 1);
        fold_list(checker, node);
        return derive(checker, CEL_LIST, NULL, item);
    }
    case OP_MAP: {
        const struct cel_type *key = check_elements(checker, node, 0, 2);
        return derive(checker, CEL_MAP, key, check_elements(checker, node, 1, 2));
    }
    case OP_MACRO:
        return check_macro(checker, node);
    default:
        return DYN;
    }
}

static const struct cel_type *check(struct cel_checker *checker, struct cel_node *node)
{
    return node->type = type_of(checker, node);
}

void cel_check(struct cel_program *program, const struct cel_environment *environment)
{
    check(&(struct cel_checker){program, environment}, program->root);
}
