#include "cel/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f");
        if (text_after(at, "//") == NULL)
            return at;
        at += strcspn(at, "\n");
    }
}

/* Each scan_ function returns the token's end, or NULL if it is malformed. */
static const char *scan_number(const char *start, struct cel_value *value)
{
    bool is_hex = start[0] == '0' && start[1] == 'x' && isxdigit((unsigned char)start[2]);
    const char *digits_end =
        is_hex ? start + 2 + strspn(start + 2, HEX_DIGITS) : start + strspn(start, DIGITS);
    const char *end = digits_end;
    if (!is_hex && *end == '.' && isdigit((unsigned char)end[1]))
        end += 1 + strspn(end + 1, DIGITS);
    if (!is_hex && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = isdigit((unsigned char)*exponent) ? exponent + strspn(exponent, DIGITS) : end;
    }
    if (end != digits_end) {
        *value = cel_double(strtod(start, NULL));
        return isinf(value->real) ? NULL : end;
    }
    errno = 0;
    *value = cel_uint(strtoull(start, NULL, is_hex ? 16 : 10));
    value->kind = *end == 'u' || *end == 'U' ? CEL_UINT : CEL_INT;
    return errno != 0 ? NULL : end + (value->kind == CEL_UINT);
}

static bool add_character(struct buffer *out, unsigned long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_append(out, &(unsigned char){leads[extra] | code >> 6 * extra}, 1);
    while (extra-- > 0)
        buffer_append(out, &(unsigned char){0x80 | (code >> 6 * extra & 0x3f)}, 1);
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

/* `at` follows the backslash. */
static const char *scan_escape(const char *at, bool is_bytes, struct buffer *out)
{
    static const char letters[] = "abfnrtv\\'\"`?", meanings[] = "\a\b\f\n\r\t\v\\'\"`?";
    if (*at != '\0' && strchr(letters, *at) != NULL) {
        buffer_append(out, &meanings[strchr(letters, *at) - letters], 1);
        return at + 1;
    }
    bool is_octal = *at >= '0' && *at <= '3';
    size_t count = is_octal ? 3 : tolower(*at) == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
    char digits[9] = "";
    if (count == 0 || (is_bytes && count > 3))
        return NULL;
    at += !is_octal;
    memcpy(digits, at, strnlen(at, count));
    if (strspn(digits, is_octal ? "01234567" : HEX_DIGITS) < count)
        return NULL;
    unsigned long code = strtoul(digits, NULL, is_octal ? 8 : 16);
    if (is_bytes)
        buffer_append(out, &(unsigned char){code}, 1);
    return is_bytes || add_character(out, code) ? at + count : NULL;
}

static const char *scan_text(struct cel_program *program, const char *start, const char *quote,
                             struct cel_value *value)
{
    bool is_bytes = tolower(*start) == 'b', is_raw = quote > start && tolower(quote[-1]) == 'r';
    size_t width = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    struct buffer text = {0};
    const char *at = quote + width;
    while (at != NULL && strncmp(at, quote, width) != 0) {
        if (*at == '\0' || (width == 1 && (*at == '\n' || *at == '\r')))
            at = NULL;
        else if (*at == '\\' && !is_raw)
            at = scan_escape(at + 1, is_bytes, &text);
        else
            buffer_append(&text, at++, 1);
    }
    *value = (struct cel_value){is_bytes ? CEL_BYTES : CEL_STRING,
                                .text = cel_pool_copy(&program->pool, text.data, text.length),
                                .size = text.length};
    buffer_free(&text);
    return at != NULL ? at + width : NULL;
}

static const char *scan_symbol(const char *start)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "&&", "||"};
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (start[0] == pairs[i][0] && start[1] == pairs[i][1])
            return start + 2;
    return strchr("<>+-*/%!?:.,()[]{}", *start) != NULL ? start + 1 : NULL;
}

struct cel_token cel_scan(struct cel_program *program, size_t offset)
{
    const char *start = skip_blanks(program->source + offset), *end = start;
    struct cel_token token = {TOKEN_LITERAL, (size_t)(start - program->source)};
    const char *quote = start + (tolower(*start) == 'b');
    quote += tolower(*quote) == 'r';
    if (*start == '\0' || program->mistake_count > 0) {
        token.type = TOKEN_END;
    } else if (*quote == '"' || *quote == '\'') {
        end = scan_text(program, start, quote, &token.value);
    } else if (isdigit((unsigned char)start[*start == '.'])) {
        end = scan_number(start, &token.value);
    } else if (isalpha((unsigned char)*start) || *start == '_') {
        token.type = TOKEN_WORD;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
    } else {
        token.type = TOKEN_SYMBOL;
        end = scan_symbol(start);
    }
    if (end == NULL) {
        cel_fail(program, STAGE_SYNTAX, token.offset,
                 "Syntax error: token recognition error at: '%.*s'",
                 (int)text_length_within(start, 20), start);
        return (struct cel_token){TOKEN_END, token.offset};
    }
    token.length = (size_t)(end - start);
    return token;
}
