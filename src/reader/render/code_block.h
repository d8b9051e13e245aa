/* What a <pre> holds, under a highlighter's markup. */
#ifndef WS_READER_RENDER_CODE_BLOCK_H
#define WS_READER_RENDER_CODE_BLOCK_H

#include "reader/content/content.h"

void ws_code_block_add_text(ws_buffer *code, const ws_content *content, const ws_html_node *block);

/* Whether a table lists code, with a number and a line in each row. */
bool ws_code_block_is_table(const ws_content *content, const ws_html_node *table);

/* Safe to write after a fence; empty when the page names none. */
ws_str ws_code_block_language(const ws_html_node *block);

#endif
