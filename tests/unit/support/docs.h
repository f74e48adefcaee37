/* Pages of the manual that are made from the code. */
#pragma once

#define DOCS_DIR TESTS_DIR "/../docs"

/* Fails unless the file of that name in DOCS_DIR holds `wanted`. With RACEWAY_UPDATE set, it writes
 * the file first. */
void docs_check_page(const char *name, const char *wanted);
