/* Takes keys and queries out of text that a server or a script wrote. */
#ifndef WS_REDACT_H
#define WS_REDACT_H

#include "base/buffer.h"

#define WS_REDACTED "[redacted]"

/* Adds `text` with "[redacted]" in place of each secret, in any letter case and in any mix of
 * plain, percent-encoded, form-encoded, JSON-escaped and HTML-escaped characters; a long start of
 * a secret counts too. A very short secret counts only as a whole word. Stops after adding about
 * `limit` bytes, and never shows part of a secret by stopping. */
void ws_redact(ws_buffer *out, ws_str text, const ws_str *secrets, size_t count, size_t limit);

/* Adds `text`, which ws_redact has been over, without what reads as a rewritten `query`: words of
 * it that stand close together, in any order and whatever the punctuation, or one in quotes or
 * brackets. For short texts: what follows the first 256 words is left out. */
void ws_redact_words(ws_buffer *out, ws_str text, ws_str query);

#endif
