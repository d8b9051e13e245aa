/* The index's tables, and how a file of another version, or a damaged one, comes to have them. All
 * that cannot be read again from the folder is carried over: the recalls and the tombstones. */
#ifndef WS_NOTES_SCHEMA_H
#define WS_NOTES_SCHEMA_H

#include "notes/index/db.h"

/* Lays out an empty file, or migrates an earlier version. A later version counts as damage. */
void ws_schema_prepare(ws_db *db);

/* Erases some of what a migration has left, in a write transaction. False when nothing is left. */
bool ws_schema_erase_old_text(ws_db *db);

/* Empties the open file in place, under its locks, however damaged it is, and lays it out again. */
void ws_schema_rebuild(ws_db *db);

#endif
