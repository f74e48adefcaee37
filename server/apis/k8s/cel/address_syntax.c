#include "apis/k8s/cel/address_syntax.h"

#include <ctype.h>
#include <string.h>

#include "apis/k8s/status.h"
#include "base/text.h"

enum { GROUPS_OF_IPV6 = 8 };

/* No `what` means that nothing is wrong. `at` is optional. */
struct flaw {
    const char *what, *at;
};

static struct flaw flaw_of_ipv4(const char *text)
{
    int dots = 0, value = -1; /* of the field so far, if it has begun */
    for (const char *at = text; *at != '\0'; at++) {
        if (isdigit((unsigned char)*at)) {
            if (value == 0)
                return (struct flaw){"IPv4 field has octet with leading zero"};
            if ((value = (value < 0 ? 0 : 10 * value) + *at - '0') > 255)
                return (struct flaw){"IPv4 field has value >255"};
            continue;
        }
        if (*at != '.')
            return (struct flaw){"unexpected character", at};
        if (value < 0 || at[1] == '\0')
            return (struct flaw){"IPv4 field must have at least one digit", at};
        if (++dots > 3)
            return (struct flaw){"IPv4 address too long"};
        value = -1;
    }
    return (struct flaw){dots < 3 ? "IPv4 address too short" : NULL};
}

struct ipv6_reader {
    const char *at;
    int groups;
    bool has_gap;
};

static struct flaw read_embedded_ipv4(struct ipv6_reader *reader)
{
    const char *start = reader->at;
    reader->at += strlen(start);
    reader->groups += 2;
    if (!reader->has_gap && reader->groups != GROUPS_OF_IPV6)
        return (struct flaw){"embedded IPv4 address must replace the final 2 fields of the address",
                             start};
    if (reader->groups > GROUPS_OF_IPV6)
        return (struct flaw){
            "too many hex fields to fit an embedded IPv4 at the end of the address", start};
    return flaw_of_ipv4(start);
}

/* With the colons after it. */
static struct flaw read_group(struct ipv6_reader *reader)
{
    const char *start = reader->at, *end = start + strspn(start, "0123456789abcdefABCDEF");
    if (end - start > 4)
        return (struct flaw){"each group must have 4 or less digits", start};
    if (end == start)
        return (struct flaw){"each colon-separated field must have at least one digit", start};
    if (*end == '.')
        return read_embedded_ipv4(reader);
    if (*end != '\0' && *end != ':')
        return (struct flaw){"unexpected character, want colon", end};
    if (text_is(end, ":"))
        return (struct flaw){"colon must be followed by more characters", end};
    bool is_gap = text_after(end, "::") != NULL;
    if (is_gap && reader->has_gap)
        return (struct flaw){"multiple :: in address", end + 1};
    *reader = (struct ipv6_reader){end + (*end == ':') + is_gap, reader->groups + 1,
                                   reader->has_gap || is_gap};
    return (struct flaw){0};
}

static struct flaw flaw_of_ipv6(const char *text)
{
    bool has_gap = text[0] == ':' && text[1] == ':';
    struct ipv6_reader reader = {text + (has_gap ? 2 : 0), 0, has_gap};
    while (*reader.at != '\0' && reader.groups < GROUPS_OF_IPV6) {
        struct flaw flaw = read_group(&reader);
        if (flaw.what != NULL)
            return flaw;
    }
    if (*reader.at != '\0')
        return (struct flaw){"trailing garbage after address", reader.at};
    if (reader.has_gap == (reader.groups < GROUPS_OF_IPV6))
        return (struct flaw){0};
    return (struct flaw){reader.has_gap ? "the :: must expand to at least one field of zeros"
                                        : "address string too short"};
}

bool address_check_syntax(const char *text, struct buffer *reason)
{
    const char *zone = text + strcspn(text, "%");
    char *bare = xstrndup(text, (size_t)(zone - text)), mark = text[strcspn(text, ".:%")];
    struct flaw flaw = mark == '.'          ? flaw_of_ipv4(text)
                       : mark == '%'        ? (struct flaw){"missing IPv6 address"}
                       : mark != ':'        ? (struct flaw){"unable to parse IP"}
                       : text_is(zone, "%") ? (struct flaw){"zone must be a non-empty string"}
                                            : flaw_of_ipv6(bare);
    if (flaw.what != NULL) {
        buffer_add(reason, "ParseAddr(");
        quote_text(reason, text);
        buffer_printf(reason, "): %s", flaw.what);
    }
    if (flaw.at != NULL) {
        buffer_add(reason, " (at ");
        quote_text(reason, flaw.at);
        buffer_add(reason, ")");
    }
    free(bare);
    return flaw.what == NULL;
}
