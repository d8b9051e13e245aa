/* Where an <img> comes from, and what is written under it. */
#ifndef WS_READER_RENDER_IMAGE_H
#define WS_READER_RENDER_IMAGE_H

#include "reader/content/content.h"

/* The address of the real picture, as written, where `src` is a placeholder until it has loaded. */
ws_str ws_image_source(const ws_html_node *image);

/* Adds the short, plain captions that directly follow the image. Returns the node after them. */
const ws_html_node *ws_image_add_caption(ws_buffer *out, const ws_content *content,
                                         const ws_html_node *image);

#endif
