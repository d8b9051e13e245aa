/* A buffer used as a growing array of one type. */
#ifndef WS_ARRAY_H
#define WS_ARRAY_H

#include "base/buffer.h"

#define WS_ARRAY_ITEMS(buffer, type) ((type *)(void *)(buffer).data)
#define WS_ARRAY_COUNT(buffer, type) ((int)((buffer).len / sizeof(type)))
#define WS_ARRAY_ADD(buffer, item) ws_buffer_add(&(buffer), (ws_str){(char *)&(item), sizeof(item)})

#endif
