/* The parts of a note's path, which is relative to the folder of notes and uses "/". */
#ifndef WS_FILENAME_H
#define WS_FILENAME_H

#include "base/buffer.h"

/* Whether it ends in .md or .markdown, in any letter case. */
bool ws_filename_is_note(ws_str path);

/* Hidden entries and installed packages, which hold no notes of the user's. */
bool ws_filename_is_ignored(ws_str name);

/* Without the extension of a note; any other extension stays. */
ws_str ws_filename_id(ws_str path);

/* The last part of the id, by which links and mentions name a note. */
ws_str ws_filename_name(ws_str path);

ws_str ws_filename_folder(ws_str path); /* empty at the top */
ws_str ws_filename_base(ws_str path);
ws_str ws_filename_extension(ws_str path); /* without its dot; empty when there is none */

/* Sets `out` to the path of `name` in `folder`, and returns that, NUL-terminated. */
ws_str ws_filename_join(ws_buffer *out, ws_str folder, ws_str name);

/* Sets `out` to `reference` as read from `folder`. False when it leads above the top. */
bool ws_filename_resolve(ws_buffer *out, ws_str folder, ws_str reference);

#endif
