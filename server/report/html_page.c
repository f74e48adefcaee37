#include "report/html_page.h"

#include <openssl/sha.h>

#include "base/text.h"
#include "report/markup.h"

extern const char embedded_report_page_frame_html[], embedded_report_page_common_css[],
    embedded_report_page_theme_js[];

static void allow_exactly(struct buffer *policy, const char *directive, const struct buffer *text)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)buffer_text(text), text->length, digest);
    buffer_printf(policy, "; %s 'sha256-", directive);
    base64_encode(policy, digest, sizeof(digest));
    buffer_add(policy, "'");
}

void html_page_write(const struct html_page *page, const char *body, struct buffer *out)
{
    struct buffer title = {0}, style = {0}, script = {0}, policy = {0};
    markup_add(&title, "%s", page->title);
    buffer_printf(&style, "%s%s", embedded_report_page_common_css, page->style);
    buffer_add(&script, embedded_report_page_theme_js);
    for (const char *const *part = page->scripts; part != NULL && *part != NULL; part++)
        buffer_add(&script, *part);

    /* Names in a page come from clients. Should one ever get out of its text, it can do nothing. */
    buffer_add(&policy, "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
                        "require-trusted-types-for 'script'");
    allow_exactly(&policy, "style-src", &style);
    allow_exactly(&policy, "script-src", &script);
    if (page->polls)
        buffer_add(&policy, "; connect-src 'self'");

    /* In the frame's order, so that what is filled in is never searched. */
    const char *const slots[][2] = {
        {"{{policy}}", buffer_text(&policy)}, {"{{title}}", buffer_text(&title)},
        {"{{style}}", buffer_text(&style)},   {"{{body}}", body},
        {"{{script}}", buffer_text(&script)},
    };
    const char *frame = embedded_report_page_frame_html;
    for (size_t i = 0; i < COUNT(slots); i++) {
        const char *slot = strstr(frame, slots[i][0]);
        buffer_append(out, frame, (size_t)(slot - frame));
        buffer_add(out, slots[i][1]);
        frame = slot + strlen(slots[i][0]);
    }
    buffer_add(out, frame);
    buffer_free(&title);
    buffer_free(&style);
    buffer_free(&script);
    buffer_free(&policy);
}
