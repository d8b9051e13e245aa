#include "engine/converted_page.h"

#include <stdlib.h>

#include "reader/markdown/outline.h"
#include "text/utf8.h"

ws_converted_page *ws_converted_page_new(void) {
  ws_converted_page *self = calloc(1, sizeof *self);
  if (self) atomic_init(&self->references, 1);
  return self;
}

/* Converters count bytes, and hosts count characters. */
static ws_records outline_of(const ws_page *page, ws_arena *arena) {
  size_t count = page->heading_count < WS_MAX_HEADINGS ? page->heading_count : WS_MAX_HEADINGS;
  ws_outline_item *items = count ? ws_arena_calloc(arena, count, sizeof *items) : NULL;
  size_t bytes = 0, characters = 0;
  for (size_t i = 0; items && i < count; i++) {
    const ws_heading *heading = &page->outline[i];
    characters += ws_utf8_length((ws_str){page->markdown.data + bytes, heading->offset - bytes});
    bytes = heading->offset;
    items[i] = (ws_outline_item){heading->level, heading->text, (double)characters};
  }
  return (ws_records){items, items ? count : 0};
}

bool ws_converted_page_complete(ws_converted_page *self, ws_str url) {
  const ws_page *page = &self->page;
  self->document = (ws_document){.url = ws_arena_copy(&self->arena, url),
                                 .title = ws_buffer_str(&page->title),
                                 .author = ws_buffer_str(&page->author),
                                 .published_at = ws_str_of(page->published_at.iso),
                                 .language = ws_buffer_str(&page->language),
                                 .markdown = ws_buffer_str(&page->markdown),
                                 .outline = outline_of(page, &self->arena)};
  return !self->arena.failed && !ws_page_failed(page);
}

ws_converted_page *ws_converted_page_of(const ws_document *given) {
  ws_converted_page *self = ws_converted_page_new();
  if (!self) return NULL;
  ws_page *page = &self->page;
  ws_buffer_add(&page->title, given->title);
  ws_buffer_add(&page->author, given->author);
  ws_buffer_add(&page->language, given->language);
  ws_buffer_add(&page->markdown, given->markdown);
  ws_date_parse(&page->published_at, given->published_at, 0);
  ws_markdown_outline(page);
  if (ws_converted_page_complete(self, given->url)) return self;
  ws_converted_page_release(self);
  return NULL;
}

ws_converted_page *ws_converted_page_retain(ws_converted_page *self) {
  self->references++;
  return self;
}

void ws_converted_page_release(ws_converted_page *self) {
  if (!self || --self->references > 0) return;
  ws_page_release(&self->page);
  ws_arena_release(&self->arena);
  free(self);
}

size_t ws_converted_page_size(const ws_converted_page *self) {
  const ws_page *page = &self->page;
  return sizeof *self + self->arena.size + page->arena.size + page->markdown.capacity +
         page->title.capacity + page->author.capacity + page->language.capacity;
}

/* "#top" needs no anchor, and a route or a browser's directive (":~:text=") is no section's name.
 */
static bool may_name_section(const ws_url *url) {
  ws_str fragment = ws_url_fragment(url);
  return fragment.len && !ws_url_has_route(url) && !ws_str_equal_fold(fragment, WS_STR("top")) &&
         !ws_str_starts_with(fragment, WS_STR(":~:"));
}

ws_page_part ws_converted_page_part(const ws_converted_page *self, const ws_job *job) {
  ws_str markdown = self->document.markdown;
  ws_page_part part = {.offset = job->offset};
  size_t start = ws_utf8_first(markdown, job->offset).len;
  if (job->max_chars && !job->has_offset && ws_url_fragment(&job->url).len) {
    bool is_found = ws_page_find_fragment(&self->page, ws_url_fragment(&job->url), &start);
    part.offset = ws_utf8_length((ws_str){markdown.data, start});
    part.lacks_section = !is_found && may_name_section(&job->url);
  }
  ws_str rest = ws_str_skip(markdown, start);
  part.markdown = job->max_chars ? ws_utf8_first(rest, job->max_chars) : rest;
  part.is_truncated = part.markdown.len < rest.len;
  return part;
}
