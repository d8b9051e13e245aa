/* The members of a JSON object as texts, for JSON-LD and JSON Feed. */
#ifndef WS_READER_METADATA_JSON_VALUES_H
#define WS_READER_METADATA_JSON_VALUES_H

#include "base/arena.h"
#include "json/tree.h"

/* These copy into `arena`, and give an empty text for a member that is missing or of another type.
 */

ws_str ws_json_string_at(const ws_json_node *object, const char *key, ws_arena *arena);

/* A string, an object's "name", or the first few in a list of those, joined with commas. */
ws_str ws_json_names_at(const ws_json_node *object, const char *key, ws_arena *arena);

#endif
