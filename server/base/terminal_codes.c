#include "base/terminal_codes.h"

bool terminal_codes_skip(enum terminal_code_state *state, char byte)
{
    if (byte == '\x1b') {
        *state = ESCAPE_STARTED;
        return true;
    }
    switch (*state) {
    case ESCAPE_NONE:
        return false;
    case ESCAPE_STARTED:
        if (byte == '[' || byte == ']')
            *state = byte == '[' ? ESCAPE_CONTROL_SEQUENCE : ESCAPE_STRING;
        else if (byte < ' ' || byte > '/')
            *state = ESCAPE_NONE;
        break;
    case ESCAPE_CONTROL_SEQUENCE:
        if (byte < ' ' || byte > '?')
            *state = ESCAPE_NONE;
        break;
    case ESCAPE_STRING:
        if (byte == '\a' || byte == '\n')
            *state = ESCAPE_NONE;
        break;
    }
    return true;
}

char *terminal_codes_strip(const char *text)
{
    struct buffer plain = {0};
    for (enum terminal_code_state state = ESCAPE_NONE; *text != '\0'; text++)
        if (!terminal_codes_skip(&state, *text))
            buffer_append(&plain, text, 1);
    return buffer_take(&plain);
}
