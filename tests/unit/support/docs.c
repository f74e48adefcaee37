#include "support/docs.h"

#include "base/text.h"
#include "cli/files.h"
#include "support/test.h"

void docs_check_page(const char *name, const char *wanted)
{
    const char *slash = strrchr(name, '/');
    const char *folder = test_text(DOCS_DIR "/%.*s", (int)(slash - name), name);
    if (getenv("RACEWAY_UPDATE") != NULL)
        CHECK(file_write(folder, slash + 1, wanted, strlen(wanted), 0644));
    struct buffer page = {0};
    check_that(HERE,
               file_read(test_text(DOCS_DIR "/%s", name), strlen(wanted), &page) &&
                   text_is(buffer_text(&page), wanted),
               "docs/%s is stale: run this test with RACEWAY_UPDATE=1", name);
    buffer_free(&page);
}
