/* Where sentences end, in plain text or within one block of Markdown. */
#ifndef WS_RANK_SENTENCE_H
#define WS_RANK_SENTENCE_H

#include "base/str.h"

/* The end of the first sentence whose stop lies from `from` up to `to`, after any quotes, brackets
 * and footnote marks that close it; 0 when there is none. The text around that range is context. */
size_t ws_sentence_end(ws_str text, size_t from, size_t to);

/* Whether `text` starts with a letter that no sentence starts with. */
bool ws_starts_in_lower_case(ws_str text);

/* At most `size` bytes of a sentence that is too long, ending at a word's end where one is in its
 * second half. */
ws_str ws_sentence_clip(ws_str text, size_t size);

#endif
