#include "report/paint.h"

#include "base/text.h"

void paint_add(const struct painter *painter, enum paint paint, const char *text)
{
    static const char *const codes[] = {
        [PAINT_FAINT] = "2", [PAINT_STRONG] = "1", [PAINT_GOOD] = "32",
        [PAINT_BAD] = "31",  [PAINT_FAULT] = "33",
    };
    bool coloured = painter->colours && paint != PAINT_NONE;
    if (coloured)
        buffer_printf(painter->text, "\x1b[%sm", codes[paint]);
    text_add_printable(painter->text, text, false);
    if (coloured)
        buffer_add(painter->text, "\x1b[0m");
}
