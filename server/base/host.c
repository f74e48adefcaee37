#include "base/host.h"

#include <ctype.h>

#include "base/cidr.h"
#include "base/read.h"
#include "base/text.h"

bool host_parse(const char *authority, struct host *host)
{
    bool bracketed = *authority == '[';
    const char *name = authority + bracketed;
    size_t length = strcspn(name, bracketed ? "]" : ":");
    if (length == 0 || length >= sizeof(host->name) || (bracketed && name[length] != ']'))
        return false;
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)name[i]) && strchr("-._:", name[i]) == NULL)
            return false;
        host->name[i] = (char)tolower((unsigned char)name[i]);
    }
    host->name[length - (name[length - 1] == '.')] = '\0';

    const char *rest = name + length + bracketed;
    int64_t port = -1;
    if (*rest != '\0' &&
        (!text_to_integer(text_after(rest, ":"), &port) || port < 0 || port > 65535))
        return false;
    host->port = (int)port;
    return true;
}

bool host_is_loopback(const char *name)
{
    struct cidr address;
    return cidr_parse_address(name, &address)
               ? cidr_is_within(&address, WORDS("127.0.0.0/8", "::1/128"))
               : text_is(name, "localhost");
}
