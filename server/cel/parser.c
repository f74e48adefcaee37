/* Recursive descent. After an error every token is the end, so the functions still return nodes
 * and need no checks; the tree is then thrown away. */
#include "base/text.h"
#include "cel/lexer.h"

enum { MAX_DEPTH = 250 };

struct cel_parser {
    struct cel_program *program;
    struct cel_token token;
    size_t depth;
};

static const struct {
    const char *name;
    size_t locals;
    enum cel_macro macro;
    bool may_filter;
} macros[] = {
    {"all", 1, MACRO_ALL},
    {"all", 2, MACRO_ALL},
    {"exists", 1, MACRO_EXISTS},
    {"exists", 2, MACRO_EXISTS},
    {"exists_one", 1, MACRO_EXISTS_ONE},
    {"exists_one", 2, MACRO_EXISTS_ONE},
    {"existsOne", 2, MACRO_EXISTS_ONE},
    {"filter", 1, MACRO_FILTER},
    {"map", 1, MACRO_LIST, true},
    {"transformList", 2, MACRO_LIST, true},
    {"transformMap", 2, MACRO_MAP, true},
    {"transformMapEntry", 2, MACRO_MAP_ENTRIES, true},
    {"optMap", 1, MACRO_OPTIONAL},
    {"optFlatMap", 1, MACRO_OPTIONAL_FLAT},
};

/* The binary operators below && and ||, from the loosest to the tightest. */
static const struct {
    const char *symbol, *function;
    int level;
} binary_operators[] = {
    {"==", "_==_", 0}, {"!=", "_!=_", 0}, {"<", "_<_", 0},  {"<=", "_<=_", 0},
    {">", "_>_", 0},   {">=", "_>=_", 0}, {"in", "@in", 0}, {"+", "_+_", 1},
    {"-", "_-_", 1},   {"*", "_*_", 2},   {"/", "_/_", 2},  {"%", "_%_", 2},
};

static const char *const reserved_words[] = {
    "as",  "break", "const",   "continue",  "else",   "for", "function", "if",    "import", "in",
    "let", "loop",  "package", "namespace", "return", "var", "void",     "while", NULL,
};

static struct cel_node *parse_expression(struct cel_parser *parser);

static void advance(struct cel_parser *parser)
{
    parser->token = cel_scan(parser->program, parser->token.offset + parser->token.length);
}

static bool is_at(const struct cel_parser *parser, const char *text)
{
    const char *start = parser->program->source + parser->token.offset;
    return parser->token.length > 0 && *start == *text && parser->token.length == strlen(text) &&
           memcmp(start, text, parser->token.length) == 0;
}

static bool take(struct cel_parser *parser, const char *text)
{
    bool is_there = is_at(parser, text);
    if (is_there)
        advance(parser);
    return is_there;
}

#define EXPRESSION_STARTS                                                                          \
    "{'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, "       \
    "STRING, BYTES, IDENTIFIER}"

/* `verdict` is "mismatched" or "extraneous". */
static void fail_on_input(struct cel_parser *parser, const char *verdict, const char *wanted)
{
    struct cel_token token = parser->token;
    bool has_ended = token.type == TOKEN_END;
    cel_fail(parser->program, STAGE_SYNTAX, token.offset,
             "Syntax error: %s input '%.*s' expecting %s", verdict,
             has_ended ? 5 : (int)token.length,
             has_ended ? "<EOF>" : parser->program->source + token.offset, wanted);
    advance(parser);
}

static void fail_expecting(struct cel_parser *parser, const char *wanted)
{
    fail_on_input(parser, "mismatched", wanted);
}

static void expect(struct cel_parser *parser, const char *symbol)
{
    if (*symbol == ')' && parser->token.type == TOKEN_END)
        cel_fail(parser->program, STAGE_SYNTAX, parser->token.offset,
                 "Syntax error: missing ')' at '<EOF>'");
    else if (!take(parser, symbol))
        fail_expecting(parser, (char[]){'\'', *symbol, '\'', '\0'});
}

static const char *take_word(struct cel_parser *parser)
{
    if (parser->token.type != TOKEN_WORD) {
        fail_expecting(parser, "IDENTIFIER");
        return "";
    }
    const char *word =
        cel_pool_copy(&parser->program->pool, parser->program->source + parser->token.offset,
                      parser->token.length);
    advance(parser);
    return word;
}

/* A node at the present token. */
static struct cel_node *new_node(struct cel_parser *parser, enum cel_operation operation,
                                 const char *name)
{
    struct cel_node *node = cel_pool_alloc(&parser->program->pool, sizeof(*node));
    *node = (struct cel_node){operation, parser->token.offset, .name = name};
    return node;
}

static struct cel_node *add_operand(struct cel_parser *parser, struct cel_node *node,
                                    struct cel_node *operand)
{
    node->operands =
        cel_pool_grow(&parser->program->pool, node->operands, node->count, sizeof(operand));
    node->operands[node->count++] = operand;
    if (operand->depth >= node->depth)
        node->depth = operand->depth + 1;
    if (node->depth > MAX_DEPTH)
        cel_fail(parser->program, STAGE_SYNTAX, node->offset, "max recursion depth exceeded");
    return node;
}

/* Reads from an opening bracket to the closing one. */
static struct cel_node *parse_operands(struct cel_parser *parser, struct cel_node *node,
                                       const char *closing)
{
    bool is_literal = node->operation != OP_CALL;
    advance(parser);
    for (bool more = !is_at(parser, closing); more;) {
        bool is_optional = is_literal && take(parser, "?");
        if (*closing == '}') {
            add_operand(parser, node, parse_expression(parser));
            expect(parser, ":");
        }
        struct cel_node *operand = parse_expression(parser);
        operand->is_optional = is_optional;
        add_operand(parser, node, operand);
        more = take(parser, ",") && !(is_literal && is_at(parser, closing));
    }
    expect(parser, closing);
    return node;
}

static struct cel_node *parse_literal(struct cel_parser *parser, bool is_negated)
{
    struct cel_node *node = new_node(parser, OP_LITERAL, NULL);
    struct cel_value *value = &node->value;
    *value = parser->token.value;
    if (value->kind == CEL_INT && value->natural > (uint64_t)INT64_MAX + is_negated)
        cel_fail(parser->program, STAGE_SYNTAX, node->offset, "invalid int literal");
    if (is_negated && value->kind == CEL_INT)
        value->natural = -value->natural;
    else if (is_negated)
        value->real = -value->real;
    advance(parser);
    return node;
}

static struct cel_node *parse_name(struct cel_parser *parser)
{
    struct cel_node *node = new_node(parser, OP_NAME, NULL);
    const char *name = node->name = take_word(parser);
    if (text_is(name, "true") || text_is(name, "false") || text_is(name, "null")) {
        node->operation = OP_LITERAL;
        node->value = *name == 'n' ? cel_empty(CEL_NULL) : cel_bool(*name == 't');
        return node;
    }
    if (text_is_among(name, reserved_words))
        cel_fail(parser->program, STAGE_SYNTAX, node->offset, "reserved identifier: %s", name);
    if (!is_at(parser, "("))
        return node;
    node = parse_operands(parser, new_node(parser, OP_CALL, name), ")");
    if (!text_is(name, "has") || node->count != 1)
        return node;
    struct cel_node *test = node->operands[0];
    if (test->operation != OP_SELECT)
        cel_fail(parser->program, STAGE_SYNTAX, test->offset, "invalid argument to has() macro");
    test->operation = OP_HAS;
    test->offset = node->offset;
    return test;
}

static struct cel_node *parse_primary(struct cel_parser *parser)
{
    if (parser->token.type == TOKEN_LITERAL)
        return parse_literal(parser, false);
    if (take(parser, ".") || parser->token.type == TOKEN_WORD)
        return parse_name(parser);
    if (is_at(parser, "["))
        return parse_operands(parser, new_node(parser, OP_LIST, NULL), "]");
    if (is_at(parser, "{"))
        return parse_operands(parser, new_node(parser, OP_MAP, NULL), "}");
    if (!take(parser, "(")) {
        fail_expecting(parser, EXPRESSION_STARTS);
        return new_node(parser, OP_LITERAL, NULL);
    }
    struct cel_node *node = parse_expression(parser);
    expect(parser, ")");
    return node;
}

/* Turns a call into a macro if it is one. */
static void expand_macro(struct cel_parser *parser, struct cel_node *call)
{
    for (size_t i = 0; i < COUNT(macros); i++) {
        size_t locals = macros[i].locals, least = locals + 2;
        if (!text_is(call->name, macros[i].name) || call->count < least ||
            call->count > least + macros[i].may_filter)
            continue;
        for (size_t j = 0; j < locals; j++) {
            struct cel_node *local = call->operands[1 + j];
            if (local->operation != OP_NAME)
                cel_fail(parser->program, STAGE_SYNTAX, local->offset,
                         "argument must be a simple name");
            call->locals[j] = local->name;
        }
        if (text_is(call->locals[0], call->locals[1]))
            cel_fail(parser->program, STAGE_SYNTAX, call->operands[2]->offset,
                     "duplicate variable name: %s", call->locals[0]);
        call->operation = OP_MACRO;
        call->macro = macros[i].macro;
        call->count -= locals;
        for (size_t j = 1; j < call->count; j++)
            call->operands[j] = call->operands[j + locals];
        return;
    }
}

static struct cel_node *parse_selection(struct cel_parser *parser, struct cel_node *target)
{
    struct cel_node *node = add_operand(parser, new_node(parser, OP_SELECT, NULL), target);
    advance(parser);
    if (take(parser, "?"))
        node->operation = OP_SELECT_OPTIONAL;
    if (is_at(parser, "in") || is_at(parser, "true") || is_at(parser, "false") ||
        is_at(parser, "null"))
        fail_expecting(parser, "IDENTIFIER");
    node->name = take_word(parser);
    if (node->operation == OP_SELECT_OPTIONAL || !is_at(parser, "("))
        return node;
    node->operation = OP_CALL;
    node->offset = parser->token.offset;
    node->is_method = true;
    expand_macro(parser, parse_operands(parser, node, ")"));
    return node;
}

static struct cel_node *parse_postfix(struct cel_parser *parser, struct cel_node *node)
{
    for (;;) {
        if (is_at(parser, ".")) {
            node = parse_selection(parser, node);
        } else if (is_at(parser, "[")) {
            node = add_operand(parser, new_node(parser, OP_CALL, "_[_]"), node);
            advance(parser);
            if (take(parser, "?"))
                node->name = "_[?_]";
            add_operand(parser, node, parse_expression(parser));
            expect(parser, "]");
        } else if (is_at(parser, "{") && node->operation == OP_SELECT) {
            node =
                parse_operands(parser, new_node(parser, OP_UNSUPPORTED, "message literals"), "}");
        } else {
            return node;
        }
    }
}

static struct cel_node *parse_unary(struct cel_parser *parser)
{
    const char *symbol = is_at(parser, "!") ? "!" : is_at(parser, "-") ? "-" : NULL;
    if (symbol == NULL)
        return parse_postfix(parser, parse_primary(parser));
    struct cel_node *node = new_node(parser, OP_CALL, *symbol == '!' ? "!_" : "-_");
    bool is_odd = false;
    while (take(parser, symbol))
        is_odd = !is_odd;
    enum cel_kind kind = parser->token.type == TOKEN_LITERAL ? parser->token.value.kind : CEL_DYN;
    if (*symbol == '-' && (kind == CEL_INT || kind == CEL_DOUBLE))
        return parse_postfix(parser, parse_literal(parser, is_odd));
    struct cel_node *operand = parse_postfix(parser, parse_primary(parser));
    return is_odd ? add_operand(parser, node, operand) : operand;
}

/* Reads operators of this level and tighter ones. */
static struct cel_node *parse_binary(struct cel_parser *parser, int level)
{
    struct cel_node *node = parse_unary(parser);
    for (;;) {
        size_t i = 0;
        while (i < COUNT(binary_operators) && !is_at(parser, binary_operators[i].symbol))
            i++;
        if (i == COUNT(binary_operators) || binary_operators[i].level < level)
            return node;
        node = add_operand(parser, new_node(parser, OP_CALL, binary_operators[i].function), node);
        advance(parser);
        add_operand(parser, node, parse_binary(parser, binary_operators[i].level + 1));
    }
}

/* A chain of && or of || is one node, so its length is no depth. */
static struct cel_node *parse_chain(struct cel_parser *parser, enum cel_operation operation)
{
    const char *symbol = operation == OP_OR ? "||" : "&&";
    struct cel_node *chain = NULL;
    for (;;) {
        struct cel_node *operand =
            operation == OP_OR ? parse_chain(parser, OP_AND) : parse_binary(parser, 0);
        if (chain == NULL && !is_at(parser, symbol))
            return operand;
        chain = add_operand(parser, chain ? chain : new_node(parser, operation, NULL), operand);
        if (!take(parser, symbol))
            return chain;
    }
}

static struct cel_node *parse_expression(struct cel_parser *parser)
{
    if (++parser->depth > MAX_DEPTH) {
        cel_fail(parser->program, STAGE_SYNTAX, parser->token.offset,
                 "expression recursion limit exceeded: %d", MAX_DEPTH);
        advance(parser);
    }
    struct cel_node *node = parse_chain(parser, OP_OR);
    if (is_at(parser, "?")) {
        node = add_operand(parser, new_node(parser, OP_CHOICE, "_?_:_"), node);
        advance(parser);
        add_operand(parser, node, parse_chain(parser, OP_OR));
        expect(parser, ":");
        add_operand(parser, node, parse_expression(parser));
    }
    parser->depth--;
    return node;
}

void cel_parse(struct cel_program *program)
{
    struct cel_parser parser = {program};
    advance(&parser);
    program->root = parse_expression(&parser);
    if (parser.token.type == TOKEN_END)
        return;
    const char *rest = program->source + parser.token.offset + parser.token.length;
    fail_on_input(&parser, rest[strspn(rest, " \t\r\n")] == '\0' ? "extraneous" : "mismatched",
                  "<EOF>");
}
