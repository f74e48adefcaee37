#include "apis/osb/versions.h"

#include "base/text.h"

int osb_version_parse(const char *text)
{
    static const char digits[] = "0123456789";
    size_t major_length = text != NULL ? strspn(text, digits) : 0;
    if (major_length == 0 || text[major_length] != '.')
        return -1;
    const char *minor = text + major_length + 1;
    size_t minor_length = strspn(minor, digits);
    if (minor_length == 0 || minor_length > 6 || minor[minor_length] != '\0')
        return -1;
    return text_after(text, "2.") != NULL ? (int)strtol(minor, NULL, 10) : 0;
}
