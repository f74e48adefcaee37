#include "cel/overload.h"

static const struct cel_library *const standard_libraries[] = {
    &cel_operators, &cel_conversions, &cel_strings, &cel_formatting,
    &cel_lists,     &cel_optionals,   &cel_times,
};

/* A signature that is being read. */
struct signature_reader {
    const struct cel_environment *environment;
    struct cel_pool *pool;
    const char *at;
    const struct cel_type *bound[2]; /* A and B */
    /* What the parameter that was read last allows. */
    uint32_t kinds;
    const struct cel_type *opaque;
};

/* Goes through the functions of one name. Start with the first two members. */
struct function_cursor {
    const struct cel_environment *environment;
    const char *name;
    size_t library;
    const struct cel_function *function;
};

/* NULL after the last. */
static const struct cel_library *library_at(const struct cel_environment *environment, size_t index)
{
    return index < COUNT(standard_libraries)
               ? standard_libraries[index]
               : environment->libraries[index - COUNT(standard_libraries)];
}

static bool next_function(struct function_cursor *at)
{
    for (const struct cel_library *library; (library = library_at(at->environment, at->library));
         at->library++, at->function = NULL)
        for (at->function = at->function != NULL ? at->function + 1 : library->functions;
             at->function->name != NULL; at->function++)
            if (*at->function->name == *at->name && strcmp(at->function->name, at->name) == 0)
                return true;
    return false;
}

bool cel_has_function(const struct cel_environment *environment, const char *name)
{
    return next_function(&(struct function_cursor){environment, name});
}

static bool is_named(const struct cel_type *type, const char *name, size_t length)
{
    return *type->name == *name && strncmp(type->name, name, length) == 0 &&
           type->name[length] == '\0';
}

const struct cel_type *cel_type_named(const struct cel_environment *environment, const char *name,
                                      size_t length)
{
    for (enum cel_kind kind = CEL_DYN; kind <= CEL_TYPE; kind++)
        if (is_named(&cel_types[kind], name, length))
            return &cel_types[kind];
    for (const struct cel_library *const *library = environment->libraries; *library; library++)
        for (const struct cel_type *const *type = (*library)->types; type && *type; type++)
            if (is_named(*type, name, length))
                return *type;
    return NULL;
}

static bool skip(struct signature_reader *reader, char mark)
{
    bool is_there = *reader->at == mark;
    reader->at += is_there;
    return is_there;
}

static const struct cel_type **read_variable(struct signature_reader *reader)
{
    return skip(reader, 'A') ? &reader->bound[0] : skip(reader, 'B') ? &reader->bound[1] : NULL;
}

static const struct cel_type *read_name(struct signature_reader *reader)
{
    const char *name = reader->at;
    reader->at += strcspn(name, " |(),");
    return cel_type_named(reader->environment, name, (size_t)(reader->at - name));
}

static bool bind(const struct cel_type **variable, const struct cel_type *type, bool is_limited)
{
    /* A limited variable stands for one function for each type, and a known type picks one. */
    if (*variable == NULL || (is_limited && cel_type_is_loose(*variable)))
        *variable = type;
    else if (!is_limited || !cel_type_is_loose(type))
        *variable = cel_type_unify(*variable, type);
    return *variable != NULL;
}

/* Reads a parameter, and tells whether the type fits it. If not, the rest may be left unread. */
static bool read_parameter(struct signature_reader *reader, const struct cel_type *type)
{
    const struct cel_type **variable = read_variable(reader), *named;
    if (variable != NULL && !skip(reader, '=')) {
        reader->kinds = UINT32_MAX;
        reader->opaque = NULL;
        return bind(variable, type, false);
    }
    bool is_loose = cel_type_is_loose(type), fits = is_loose;
    uint32_t kinds = 0;
    do {
        named = read_name(reader);
        kinds |= 1U << named->kind;
        fits |= named->kind == CEL_OPAQUE ? named == type : named->kind == type->kind;
    } while (skip(reader, '|'));
    if (fits && skip(reader, '('))
        fits = (named->key == NULL ||
                (read_parameter(reader, is_loose ? type : type->key) && skip(reader, ','))) &&
               read_parameter(reader, is_loose ? type : type->item) && skip(reader, ')');
    reader->kinds = kinds;
    reader->opaque = named->kind == CEL_OPAQUE ? named : NULL;
    return fits && (variable == NULL || bind(variable, type, true));
}

static const struct cel_type *read_result(struct signature_reader *reader)
{
    const struct cel_type **variable = read_variable(reader), *key = NULL;
    if (variable != NULL)
        return *variable != NULL ? *variable : &cel_types[CEL_OPEN];
    const struct cel_type *named = read_name(reader);
    if (!skip(reader, '('))
        return named;
    if (named->key != NULL) {
        key = read_result(reader);
        skip(reader, ',');
    }
    const struct cel_type *item = read_result(reader);
    skip(reader, ')');
    return cel_type_derive(reader->pool, named->kind, key, item);
}

/* The result's type, or NULL if the call does not fit. */
static const struct cel_type *read_signature(struct signature_reader *reader,
                                             const struct cel_node *call,
                                             struct cel_overload *overload)
{
    if (skip(reader, '.') != call->is_method)
        return NULL;
    for (size_t i = 0; i < call->count; i++) {
        if (*reader->at == '-' || !read_parameter(reader, call->operands[i]->type))
            return NULL;
        overload->kinds[i] = reader->kinds;
        overload->opaque[i] = reader->opaque;
        skip(reader, ' ');
    }
    return skip(reader, '-') && skip(reader, '>') && skip(reader, ' ') ? read_result(reader) : NULL;
}

const struct cel_type *cel_resolve(const struct cel_environment *environment, struct cel_pool *pool,
                                   struct cel_node *call)
{
    const struct cel_type *result = NULL;
    for (struct function_cursor at = {environment, call->name}; next_function(&at);) {
        struct cel_overload overload = {at.function};
        const struct cel_type *own = read_signature(
            &(struct signature_reader){environment, pool, at.function->signature}, call, &overload);
        if (own == NULL)
            continue;
        result = result == NULL || result->kind == own->kind ? own : &cel_types[CEL_DYN];
        call->overloads =
            cel_pool_grow(pool, call->overloads, call->overload_count, sizeof(overload));
        call->overloads[call->overload_count++] = overload;
    }
    return result;
}
