/* Bytes by key, for a time, in the state file. The newest entries overwrite the oldest.
 *
 * An answer's titles would give its query away, so each entry is encrypted with AES-SIV (RFC 5297),
 * under a secret made from its key. The key is not in the file: only the same search can read the
 * entry. */
#ifndef WS_STATE_ENTRIES_H
#define WS_STATE_ENTRIES_H

#include "base/buffer.h"
#include "limits/state_file.h"

/* The reply's bytes lie in the spare capacity of `room`. */
ws_store_reply ws_state_get(ws_state_file *file, const ws_digest *key, ws_buffer *room);

/* Leaves out an entry that is too large. */
void ws_state_put(ws_state_file *file, const ws_digest *key, ws_str bytes, double seconds);

#endif
