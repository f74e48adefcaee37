#include "apis/k8s/schema/formats.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <strings.h>

#include "apis/k8s/schema/go_url.h"
#include "base/text.h"
#include "cel/library.h"

#define PATTERN_TEST(name, pattern)                                                                \
    static bool name(const char *text)                                                             \
    {                                                                                              \
        static struct regex *cache;                                                                \
        return regex_matches_fixed(&cache, pattern, text);                                         \
    }

#define HEX(count) "[0-9a-fA-F]{" #count "}"
#define UUID(third, fourth) "^" HEX(8) "-?" HEX(4) "-?" third "-?" fourth "-?" HEX(12) "$"
#define OCTET "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)"
#define IPV4 "(0*" OCTET "\\.){3}0*" OCTET
#define HOST_LETTER "[0-9\\p{S}\\p{L}]"
#define MAIL_WORD "[^\\x00-\\x20\\x7f()<>\\[\\]:;@\\\\,\".]+"
#define MAIL_WORDS MAIL_WORD "(\\." MAIL_WORD ")*"
#define MAILBOX "(" MAIL_WORDS "|\"[^\"]+\")@(" MAIL_WORDS "|\\[[0-9a-fA-F.:]+\\])"
#define MAC_OF(mark) HEX(2) "((" mark HEX(2) "){5}|(" mark HEX(2) "){7}|(" mark HEX(2) "){19})"

PATTERN_TEST(is_uuid, UUID(HEX(4), HEX(4)))
PATTERN_TEST(is_uuid3, UUID("3" HEX(3), HEX(4)))
PATTERN_TEST(is_uuid4, UUID("4" HEX(3), "[89abAB]" HEX(3)))
PATTERN_TEST(is_uuid5, UUID("5" HEX(3), "[89abAB]" HEX(3)))
PATTERN_TEST(is_object_id, "^" HEX(24) "$")
PATTERN_TEST(is_hex_color, "^#?(" HEX(3) "|" HEX(6) ")$")
PATTERN_TEST(is_rgb_color, "^rgb\\((\\s*" OCTET "\\s*,){2}\\s*" OCTET "\\s*\\)$")
PATTERN_TEST(is_ssn, "^\\d{3}[- ]\\d{2}[- ]\\d{4}$")
PATTERN_TEST(is_dotted_quad, "^" IPV4 "$")
PATTERN_TEST(is_email, "^\\s*(" MAILBOX "|[^<>@]*<" MAILBOX ">)\\s*(\\(.*\\)\\s*)?$")
PATTERN_TEST(is_mac, "^(" MAC_OF(":") "|" MAC_OF("-") "|" HEX(4) "((\\." HEX(4) "){2,3}|(\\." HEX(
                         4) "){9}))$")
PATTERN_TEST(has_host_labels, "^(" HOST_LETTER "-?" HOST_LETTER "*|(" HOST_LETTER
                              "([-0-9\\p{S}\\p{L}]*" HOST_LETTER ")?\\.)+\\p{L}{2,})$")
PATTERN_TEST(has_long_label, "[^.]{64}")
PATTERN_TEST(is_time_of_day,
             "(?i)^t([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(.\\d+)?(z|[-+]\\d\\d:\\d\\d)$")
PATTERN_TEST(has_card_prefix,
             "^(4\\d{12}(\\d{3})?|5[1-5]\\d{14}|6(011|5\\d\\d)\\d{12}|3[47]\\d{13}|"
             "3(0[0-5]|[68]\\d)\\d{11}|(2131|1800|35\\d{3})\\d{11})$")

static bool is_anything(UNUSED const char *text)
{
    return true;
}

static bool is_uri(const char *text)
{
    return go_url_parse(text, &(struct go_url){0}, NULL);
}

static bool is_hostname(const char *text)
{
    return strlen(text) <= 255 && !has_long_label(text) && has_host_labels(text);
}

static bool is_ipv6(const char *text)
{
    return inet_pton(AF_INET6, text, &(struct in6_addr){0}) == 1;
}

static bool is_ipv4(const char *text)
{
    return is_dotted_quad(text) || (is_ipv6(text) && strchr(text, '.') != NULL);
}

static bool is_cidr(const char *text)
{
    size_t length = strcspn(text, "/");
    char *address = xstrndup(text, length);
    int most = is_dotted_quad(address) ? 32 : is_ipv6(address) ? 128 : -1;
    free(address);
    int64_t bits;
    return text[length] == '/' && isdigit((unsigned char)text[length + 1]) &&
           text_to_integer(text + length + 1, &bits) && bits <= most;
}

static bool is_base64(const char *text)
{
    struct buffer bytes = {0};
    bool is_sound = *text != '\0' && base64_decode(&bytes, text);
    buffer_free(&bytes);
    return is_sound;
}

enum { DATE_LENGTH = sizeof("2006-01-02") - 1 };

static bool starts_with_date(const char *text)
{
    /* The calendar repeats itself after 400 years, and a timestamp has no year 0. */
    bool is_year_0 = text_after(text, "0000") != NULL;
    char *midnight = xasprintf("%s%.*sT00:00:00Z", is_year_0 ? "2" : "", DATE_LENGTH - is_year_0,
                               text + is_year_0);
    bool is_sound = cel_parse_timestamp(midnight, &(struct cel_value){0});
    free(midnight);
    return is_sound;
}

static bool is_date(const char *text)
{
    return starts_with_date(text) && text[DATE_LENGTH] == '\0';
}

static bool is_date_time(const char *text)
{
    return starts_with_date(text) && is_time_of_day(text + DATE_LENGTH);
}

/* 0 if the word is no unit. */
static uint64_t unit_named(const char *word, size_t length)
{
    static const struct {
        const char *stem, *short_forms[3];
        uint64_t nanoseconds;
    } units[] = {
        {"nano", {"ns"}, 1},
        {"micro", {"us", "µs"}, 1000},
        {"milli", {"ms"}, 1000000},
        {"sec", {"s"}, 1000000000},
        {"min", {"m"}, 60000000000},
        {"hour", {"h", "hr"}, 3600000000000},
        {"day", {"d"}, 86400000000000},
        {"week", {"w", "wk"}, 604800000000000},
    };
    for (size_t i = 0; i < COUNT(units); i++) {
        bool fits = strncasecmp(word, units[i].stem, strlen(units[i].stem)) == 0;
        for (const char *const *form = units[i].short_forms; *form != NULL; form++)
            fits |= strlen(*form) == length && strncasecmp(word, *form, length) == 0;
        if (fits)
            return units[i].nanoseconds;
    }
    return 0;
}

/* Like the real server, this passes over whatever is no count with a unit. */
bool format_read_duration(const char *text, int64_t *nanoseconds)
{
    if (cel_parse_duration(text, nanoseconds))
        return true;
    uint64_t total = 0;
    bool has_unit = false;
    for (char *at = (char *)text; (at = strpbrk(at, "0123456789")) != NULL;) {
        uint64_t count = strtoull(at, &at, 10);
        at += strspn(at, " \t\n\f\r");
        size_t length = 0;
        while (isalpha((unsigned char)at[length]) || !isascii(at[length]))
            length++;
        total += count * unit_named(at, length);
        has_unit |= unit_named(at, length) != 0;
    }
    *nanoseconds = (int64_t)total;
    return has_unit;
}

static bool is_duration(const char *text)
{
    return format_read_duration(text, &(int64_t){0});
}

/* The sum of the digits, each times its weight; -1 unless there is one for each weight. */
static int weighted_sum(const char *text, const char *weights)
{
    int sum = 0;
    for (; *text != '\0'; text++) {
        if (*text == '-' || isspace((unsigned char)*text))
            continue;
        if (*weights == '\0' ||
            !(isdigit((unsigned char)*text) || (*text == 'X' && *weights == 10)))
            return -1;
        sum += *weights++ * (*text == 'X' ? 10 : *text - '0');
    }
    return *weights == '\0' ? sum : -1;
}

static bool is_isbn10(const char *text)
{
    return weighted_sum(text, (const char[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0}) % 11 == 0;
}

static bool is_isbn13(const char *text)
{
    return weighted_sum(text, (const char[]){1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 0}) % 10 == 0;
}

static bool is_isbn(const char *text)
{
    return is_isbn10(text) || is_isbn13(text);
}

static bool is_credit_card(const char *text)
{
    char digits[20] = "";
    size_t count = 0;
    for (; *text != '\0' && count < sizeof(digits) - 1; text++)
        if (isdigit((unsigned char)*text))
            digits[count++] = *text;
    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        int term = (digits[count - 1 - i] - '0') << i % 2;
        sum += term / 10 + term % 10;
    }
    return sum % 10 == 0 && has_card_prefix(digits);
}

static bool is_spelled(const char *name, const char *plain)
{
    for (; *name != '\0'; name++)
        if (*name != '-' && *name != *plain++)
            return false;
    return *plain == '\0';
}

format_test *format_named(const char *name)
{
    static const struct {
        const char *name;
        format_test *test;
    } formats[] = {
        {"bsonobjectid", is_object_id},
        {"byte", is_base64},
        {"cidr", is_cidr},
        {"creditcard", is_credit_card},
        {"date", is_date},
        {"datetime", is_date_time},
        {"duration", is_duration},
        {"email", is_email},
        {"hexcolor", is_hex_color},
        {"hostname", is_hostname},
        {"ipv4", is_ipv4},
        {"ipv6", is_ipv6},
        {"isbn", is_isbn},
        {"isbn10", is_isbn10},
        {"isbn13", is_isbn13},
        {"mac", is_mac},
        {"password", is_anything},
        {"rgbcolor", is_rgb_color},
        {"ssn", is_ssn},
        {"uri", is_uri},
        {"uuid", is_uuid},
        {"uuid3", is_uuid3},
        {"uuid4", is_uuid4},
        {"uuid5", is_uuid5},
    };
    for (size_t i = 0; name != NULL && i < COUNT(formats); i++)
        if (is_spelled(name, formats[i].name))
            return formats[i].test;
    return NULL;
}
