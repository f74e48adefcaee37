#include "apis/osb/pattern.h"

#include "base/text.h"

struct translation {
    struct buffer posix;
    bool in_set;
    bool owes_dash; /* in a POSIX set, a plain dash has to come last */
};

static bool add_escape(struct translation *out, char letter)
{
    const char *members = letter == 'd'   ? "0-9"
                          : letter == 'w' ? "[:alnum:]_"
                          : letter == 's' ? "[:space:]"
                                          : NULL;
    if (members != NULL)
        buffer_printf(&out->posix, out->in_set ? "%s" : "[%s]", members);
    else if (letter == '\0' || !strchr(out->in_set ? "-./$*+?(){}|" : "-./$*+?(){}|^[]\\", letter))
        return false;
    else if (out->in_set && letter == '-')
        out->owes_dash = true;
    else
        buffer_printf(&out->posix, out->in_set ? "%c" : "\\%c", letter);
    return true;
}

/* Returns how many bytes it has used. Laziness and capturing cannot change whether text matches. */
static size_t add_plain(struct translation *out, const char *at)
{
    bool was_in_set = out->in_set;
    out->in_set = was_in_set ? *at != ']' : *at == '[';
    if (out->owes_dash && !out->in_set)
        buffer_add(&out->posix, "-");
    out->owes_dash &= out->in_set;
    buffer_append(&out->posix, at, 1);
    if (!was_in_set && text_after(at, "(?:") != NULL)
        return 3;
    return !was_in_set && strchr("*+?}", *at) != NULL && at[1] == '?' ? 2 : 1;
}

bool osb_pattern_compile(regex_t *compiled, const char *pattern)
{
    struct translation out = {0};
    const char *at = pattern;
    while (*at != '\0' && (*at != '\\' || add_escape(&out, at[1])))
        at += *at == '\\' ? 2 : add_plain(&out, at);
    bool valid =
        *at == '\0' && regcomp(compiled, buffer_text(&out.posix), REG_EXTENDED | REG_NOSUB) == 0;
    buffer_free(&out.posix);
    return valid;
}
