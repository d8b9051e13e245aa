/* Short lists kept in one column: a line for each item, and a tab after each of its fields. Any
 * bytes parse as records, so a damaged index cannot cause a read out of bounds. */
#ifndef WS_RECORD_H
#define WS_RECORD_H

#include <stdint.h>

#include "base/buffer.h"

/* Control characters become spaces. */
void ws_record_add_text(ws_buffer *out, ws_str text);
void ws_record_add_number(ws_buffer *out, uint64_t number);

/* Turns the tab after the last field into a line end. */
void ws_record_end(ws_buffer *out);

/* A record of one field; nothing for blank text. */
void ws_record_add_line(ws_buffer *out, ws_str text);

/* Each takes its part off the front of its argument. */
static inline ws_str ws_record_next(ws_str *records) { return ws_str_split(records, '\n'); }
static inline ws_str ws_record_text(ws_str *record) { return ws_str_split(record, '\t'); }
uint64_t ws_record_number(ws_str *record);

#endif
