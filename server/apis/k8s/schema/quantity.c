#include "apis/k8s/schema/quantity.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define LARGEST_BINARY "9223372036854775807"
#define BAD_FORMAT                                                                                 \
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
#define BAD_SUFFIX "unable to parse quantity's suffix"

enum {
    MAX_LENGTH = 100,
    MAX_EXPONENT = 4000,
    ROOM = MAX_LENGTH + 40, /* for the digits that a binary suffix adds */
};

static const char decimal_suffixes[] = "num kMGTPE", binary_suffixes[] = " KMGTPE";

enum notation { DECIMAL, BINARY, EXPONENT };

/* Its value is `digits` times ten to the `exponent`. Zero has no digits. */
struct quantity {
    bool negative;
    char digits[ROOM];
    size_t length;
    int exponent;
    enum notation notation;
    bool is_kept; /* the real server prints it as it was written */
};

static void drop_leading_zeros(struct quantity *quantity)
{
    size_t zeros = strspn(quantity->digits, "0");
    quantity->length -= zeros;
    memmove(quantity->digits, quantity->digits + zeros, quantity->length + 1);
}

/* Multiplies the digits by `factor`, and adds `carry`. */
static void scale_digits(struct quantity *quantity, unsigned factor, unsigned carry)
{
    char *digits = quantity->digits;
    for (size_t i = quantity->length; i-- > 0; carry /= 10) {
        carry += (unsigned)(digits[i] - '0') * factor;
        digits[i] = (char)('0' + carry % 10);
    }
    for (; carry > 0; carry /= 10) {
        memmove(digits + 1, digits, ++quantity->length);
        digits[0] = (char)('0' + carry % 10);
    }
}

/* Sets the notation, and adds to the exponent. Returns the power of 1024, or -1 on an error. */
static int read_suffix(const char *suffix, struct quantity *quantity)
{
    const char *decimal = strchr(decimal_suffixes, *suffix != '\0' ? *suffix : ' ');
    const char *binary = strchr(binary_suffixes, *suffix);
    int64_t exponent;
    if (*suffix == '\0' || (decimal != NULL && suffix[1] == '\0')) {
        quantity->exponent += 3 * (int)(decimal - decimal_suffixes) + QUANTITY_NANO;
        return 0;
    }
    if (binary != NULL && text_is(suffix + 1, "i")) {
        quantity->notation = BINARY;
        return (int)(binary - binary_suffixes);
    }
    if (tolower((unsigned char)*suffix) != 'e' ||
        !text_to_integer(suffix + 1 + (suffix[1] == '+'), &exponent) || exponent > MAX_EXPONENT ||
        exponent < -MAX_EXPONENT)
        return -1;
    quantity->notation = EXPONENT;
    quantity->exponent += (int)exponent;
    return 0;
}

static bool is_suffix_like(const char *text)
{
    text += strspn(text, "eEinumkKMGTP");
    text += *text == '+' || *text == '-';
    return text[strspn(text, DIGITS)] == '\0';
}

/* The real server skips the work of printing a short amount that looks canonical. */
static bool looks_canonical(const struct quantity *quantity, size_t fraction, int power)
{
    const char *digits = quantity->digits;
    if (quantity->notation == BINARY)
        return fraction == 0 && (int)quantity->length + 3 * power <= 14 &&
               strtoull(digits, NULL, 10) % 8 != 0;
    return quantity->length <= 18 && quantity->exponent % 3 == 0 && *digits != '0' &&
           !text_ends_with(digits, "000");
}

/* NULL, or what is wrong. */
static const char *parse(const char *text, struct quantity *quantity)
{
    if (*text == '\0' || strlen(text) > MAX_LENGTH)
        return BAD_FORMAT;
    *quantity = (struct quantity){.negative = *text == '-'};
    text += *text == '-' || *text == '+';
    text += strspn(text, "0");
    size_t whole = strspn(text, DIGITS);
    const char *after_point = text + whole + (text[whole] == '.');
    size_t fraction = strspn(after_point, DIGITS);
    quantity->length = (size_t)snprintf(quantity->digits, ROOM, "%.*s%.*s", whole ? (int)whole : 1,
                                        whole ? text : "0", (int)fraction, after_point);
    quantity->exponent = -(int)fraction;
    if (!is_suffix_like(after_point + fraction))
        return BAD_FORMAT;
    int power = read_suffix(after_point + fraction, quantity);
    if (power < 0)
        return BAD_SUFFIX;
    quantity->is_kept = looks_canonical(quantity, fraction, power);
    while (power-- > 0)
        scale_digits(quantity, 1024, 0);
    drop_leading_zeros(quantity);
    return NULL;
}

/* Away from zero. It also drops the zeros at the end of the digits. */
static void round_up(struct quantity *quantity, int precision)
{
    bool has_lost = false;
    for (; quantity->exponent < precision && quantity->length > 0; quantity->exponent++)
        has_lost |= quantity->digits[--quantity->length] != '0';
    quantity->digits[quantity->length] = '\0';
    if (quantity->exponent < precision)
        quantity->exponent = precision;
    scale_digits(quantity, 1, has_lost);
    for (; quantity->length > 0 && quantity->digits[quantity->length - 1] == '0';
         quantity->exponent++)
        quantity->digits[--quantity->length] = '\0';
}

static long double magnitude(const struct quantity *quantity)
{
    char text[ROOM + 16];
    snprintf(text, sizeof text, "0%se%d", quantity->digits, quantity->exponent);
    return strtold(text, NULL);
}

/* NULL for a fraction or a small amount, which are printed as decimals. */
static json_t *print_binary(const struct quantity *quantity)
{
    const char *sign = quantity->negative ? "-" : "";
    long double amount = magnitude(quantity);
    if (amount >= (long double)INT64_MAX)
        return json_sprintf("%s" LARGEST_BINARY, sign);
    if (quantity->exponent < 0 || amount < 1024)
        return NULL;
    unsigned long long count = strtoull(quantity->digits, NULL, 10);
    for (int i = 0; i < quantity->exponent; i++)
        count *= 10;
    size_t power = 0;
    for (; count % 1024 == 0; count /= 1024)
        power++;
    return power > 0 ? json_sprintf("%s%llu%ci", sign, count, binary_suffixes[power])
                     : json_sprintf("%s%llu", sign, count);
}

static json_t *print_decimal(const struct quantity *quantity)
{
    const char *sign = quantity->negative ? "-" : "";
    int zeros = (quantity->exponent % 3 + 3) % 3, exponent = quantity->exponent - zeros;
    size_t suffix = (size_t)(exponent - QUANTITY_NANO) / 3;
    if (exponent == 0)
        return json_sprintf("%s%s%.*s", sign, quantity->digits, zeros, "00");
    if (quantity->notation == EXPONENT || suffix >= strlen(decimal_suffixes))
        return json_sprintf("%s%s%.*se%d", sign, quantity->digits, zeros, "00", exponent);
    return json_sprintf("%s%s%.*s%c", sign, quantity->digits, zeros, "00",
                        decimal_suffixes[suffix]);
}

/* The text of a number, or of a string without the spaces around it. */
static void add_written(struct buffer *out, const json_t *value)
{
    const char *text = json_string_value(value);
    size_t length = json_string_length(value);
    if (json_is_real(value)) {
        buffer_printf(out, "%.15g", json_real_value(value));
    } else if (text == NULL) {
        buffer_add_json(out, value);
    } else if (strlen(text) == length) {
        while (length > 0 && text[length - 1] == ' ')
            length--;
        size_t spaces = length > 0 ? strspn(text, " ") : 0;
        buffer_append(out, text + spaces, length - spaces);
    }
}

json_t *quantity_canonical(json_t *value, enum quantity_precision precision, const char **problem)
{
    struct buffer written = {0};
    struct quantity quantity;
    json_t *printed = NULL;
    add_written(&written, value);
    if ((*problem = parse(buffer_text(&written), &quantity)) != NULL) {
        buffer_free(&written);
        return NULL;
    }
    if (quantity.is_kept && quantity.exponent >= (int)precision) {
        printed = text_is(json_string_value(value), written.data) ? json_incref(value)
                                                                  : json_string(written.data);
    } else {
        round_up(&quantity, precision);
        if (quantity.length == 0)
            printed = json_string("0");
        else if (quantity.notation != BINARY || (printed = print_binary(&quantity)) == NULL)
            printed = print_decimal(&quantity);
    }
    buffer_free(&written);
    return printed;
}

long double quantity_value(const json_t *value)
{
    struct quantity quantity;
    if (!json_is_string(value) || parse(json_string_value(value), &quantity) != NULL)
        return 0;
    return quantity.negative ? -magnitude(&quantity) : magnitude(&quantity);
}
