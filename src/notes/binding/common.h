/* What the parts of the Lua module websearch.notes.core share. Lua counts notes and communities
 * from 1. C memory that must outlast a Lua call belongs to a userdata. */
#ifndef WS_NOTES_BINDING_H
#define WS_NOTES_BINDING_H

#include "notes/search/folder.h"
#include "sandbox/value.h"

#define WS_NOTES_INDEX "websearch.notes.index"

/* Pushes a zeroed object that keeps the index at stack position 1 alive. */
void *ws_notes_new_object(lua_State *L, const char *name, size_t size);

/* The index of such an object at position 1. Raises if the index is closed. */
ws_folder *ws_notes_owner(lua_State *L);

/* Raises unless position 1 holds an open index with a graph. */
ws_folder *ws_notes_check_updated(lua_State *L);

/* Each sets a field of the table on top. Text is cleaned, since file names may hold any bytes. */
void ws_notes_set_text(lua_State *L, const char *name, ws_str text, ws_buffer *scratch);
void ws_notes_set_float(lua_State *L, const char *name, lua_Number value);

/* index:graph(), index:search() and their classes. */
int ws_notes_graph_new(lua_State *L);
void ws_notes_graph_define(lua_State *L);
int ws_notes_search_new(lua_State *L);
void ws_notes_search_define(lua_State *L);

#endif
