/* How functions are declared. Operators are functions too, with names such as "_+_". */
#pragma once

#include "base/regex.h"
#include "cel/value.h"

enum { CEL_MAX_ARGUMENTS = 4 };

/* A method's target is its first argument. None is an error, and each has a kind that the
 * signature allows; but the items of a container may be anything. */
struct cel_call {
    struct cel_run *run;
    const struct cel_value *arguments;
    size_t count;
    int variant;
    const struct cel_type *type; /* of the result, as far as it is known */
    struct regex *pattern;       /* the second argument, compiled, for CEL_COST_REGEX */
};

/* What a call costs, from the sizes of its arguments. */
enum cel_cost {
    CEL_COST_ONE,
    CEL_COST_SCAN,    /* reads the first */
    CEL_COST_REWRITE, /* and gives a text that is no longer */
    CEL_COST_ENCODE,  /* and gives up to four bytes for each character */
    CEL_COST_QUOTE,   /* and gives up to two, with quotes around them */
    CEL_COST_SCAN_TWICE,
    CEL_COST_SPLIT,   /* and gives a list of its parts */
    CEL_COST_REPLACE, /* and gives it with the third for each second */
    CEL_COST_AFFIX,   /* reads the second */
    CEL_COST_SHORTER, /* reads the shorter of two */
    CEL_COST_CONCAT,  /* reads two texts, and gives both */
    CEL_COST_APPEND,  /* gives two lists as one */
    CEL_COST_SEARCH,  /* looks for the second in the first */
    CEL_COST_REGEX,   /* the same for a regular expression */
    CEL_COST_MEMBER,  /* compares with each item of the second */
    CEL_COST_ITEMS,   /* reads each item of the first */
    CEL_COST_JOIN,    /* and gives them all, with the second between them */
    CEL_COST_PAIRS,   /* compares each item of one list with each of the other */
    CEL_COST_PAIRS_TWICE,
    CEL_COST_ADDRESS,  /* compares a network with an address */
    CEL_COST_NETWORK,  /* or with another network */
    CEL_COST_VALIDATE, /* checks the second against a format */
};

/* A signature is the parameters' types and then the result's, as in ".list(A) A -> int". A dot
 * marks a method, A and B stand for any type, and "A=int|uint" stands for one of those. */
struct cel_function {
    const char *name, *signature;
    struct cel_value (*call)(const struct cel_call *call);
    enum cel_cost cost;
    int variant; /* tells `call` which of its rows this is */
};

/* The functions end in a zeroed row. The opaque types end in NULL, or are NULL. */
struct cel_library {
    const struct cel_function *functions;
    const struct cel_type *const *types;
};

extern const struct cel_library cel_operators, cel_conversions, cel_strings, cel_formatting,
    cel_lists, cel_optionals, cel_times;

/* What string() gives. */
struct cel_value cel_to_string(struct cel_run *run, const struct cel_value *value);

/* Appends the shortest text that reads back as the number, as Go's %g does. */
void cel_add_real(struct buffer *out, double number);

/* Appends text in double quotes, with backslashes as CEL has them. */
void cel_add_quoted(struct buffer *out, const char *text, size_t length);

/* format() on stand-ins, of which none may be left over. After an error, `*culprit` is the index of
 * the argument that does not fit its clause, or else SIZE_MAX. */
struct cel_value cel_try_format(struct cel_run *run, const struct cel_value *text,
                                const struct cel_value *arguments, size_t *culprit);

/* Each reads all of the text as Go does: "1h30m", and RFC 3339. */
bool cel_parse_duration(const char *text, int64_t *nanoseconds);
bool cel_parse_timestamp(const char *text, struct cel_value *timestamp);

/* Applies + - * / or % to two numbers or durations. */
struct cel_value cel_calculate(struct cel_run *run, char symbol, const struct cel_value *left,
                               const struct cel_value *right);

/* How many characters the first `length` bytes of a string hold. */
size_t cel_characters(struct cel_run *run, const struct cel_value *string, size_t length);
