/* Guards for md4c, whose time grows with the square of the input for blank lines in a deep list,
 * and for many uses of a long link definition. */
#ifndef WS_NOTE_MARKDOWN_LIMITS_H
#define WS_NOTE_MARKDOWN_LIMITS_H

#include <md4c.h>

#include "base/str.h"

/* Whether a list is nested deeper than any that people write. Ask before parsing. */
bool ws_markdown_is_too_deep(ws_str markdown);

/* How many bytes of link targets a text may produce. */
size_t ws_markdown_budget_for(ws_str markdown);

/* Call in `enter_span`, and return its result: -1, which stops md4c, once the budget is spent. */
int ws_markdown_charge_span(size_t *budget, MD_SPANTYPE type, const void *detail);

#endif
