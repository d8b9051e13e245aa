/* Values that prepared text sets aside from lua-cjson: numbers, which it rounds, clamps or misreads
 * after a change of locale, and long strings, which it copies one byte at a time. Each leaves a
 * null in the text, and nothing else does. A table that holds any is listed too, after them. */
#ifndef WS_JSON_ASIDE_H
#define WS_JSON_ASIDE_H

#include <stdint.h>

enum { WS_JSON_SIZE_BITS = 30 };

typedef enum { WS_ASIDE_STRING, WS_ASIDE_NUMBER, WS_ASIDE_TABLE } ws_json_aside_kind;

/* Packed, for a document can hold one in every two bytes. */
typedef struct {
  const char *name;                  /* of a member; NULL for an element */
  const char *value;                 /* a number's text ends in a NUL */
  uint32_t place;                    /* the name's length, or the element's position */
  uint32_t size : WS_JSON_SIZE_BITS; /* a string's length, or how many entries a table holds */
  uint32_t kind : 2;
} ws_json_aside;

#endif
