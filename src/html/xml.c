#include "html/xml.h"

/* Either macro, by expat's version, declares the limits on entities. */
#define XML_DTD 1
#define XML_GE 1
#include <expat.h>
#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "html/charset.h"
#include "html/pieces.h"
#include "html/text.h"
#include "text/plain.h"

/* Past the first MiB, entities may at most double a document. */
enum { FREE_EXPANSION_BYTES = 1024 * 1024, MOST_EXPANSION = 2 };
enum { LONGEST_REFERENCE = 40, NODES_PER_CLOCK_READING = 64 };

/* A node whose links are still places in the list, counted from 1, with 0 for none. */
typedef struct {
  ws_html_node node;
  size_t parent, previous, last_child, end;
} draft;

typedef struct {
  XML_Parser parser;
  ws_arena *arena;
  ws_html_limits limits;
  ws_html_status status;
  ws_buffer drafts;
  size_t count, open, depth;
  ws_buffer text, scratch; /* expat gives a run of text in pieces */
} builder;

static draft *draft_at(const builder *tree, size_t place) {
  return (draft *)(void *)tree->drafts.data + place - 1;
}

static void stop(builder *tree, ws_html_status status) {
  if (!tree->status) tree->status = status;
  XML_StopParser(tree->parser, XML_FALSE);
}

/* NULL once the parse has been stopped. */
static draft *add_draft(builder *tree, ws_html_node node) {
  draft added = {.node = node, .parent = tree->open, .end = tree->count + 2};
  ws_buffer_add(&tree->drafts, (ws_str){(const char *)&added, sizeof added});
  if (tree->drafts.failed || tree->arena->failed || tree->text.failed || tree->scratch.failed)
    stop(tree, WS_HTML_OUT_OF_MEMORY);
  if (tree->arena->size + tree->drafts.len + tree->count * sizeof node > tree->limits.memory)
    stop(tree, WS_HTML_TOO_LARGE);
  if (tree->count % NODES_PER_CLOCK_READING == 0 && ws_clock_now() > tree->limits.deadline)
    stop(tree, WS_HTML_OUT_OF_TIME);
  return tree->status ? NULL : draft_at(tree, ++tree->count);
}

static void end_text(builder *tree) {
  if (!tree->text.len) return;
  ws_str text = ws_plain_document(ws_buffer_str(&tree->text), &tree->scratch);
  add_draft(tree, (ws_html_node){.text = ws_arena_copy(tree->arena, text),
                                 .position = 1,
                                 .tag = WS_HTML_TEXT_NODE,
                                 .is_blank = !ws_str_trim(text).len});
  tree->text.len = 0;
}

static ws_str copy_name(builder *tree, const char *name) {
  ws_str copy = ws_arena_copy(tree->arena, ws_str_of(name));
  for (size_t i = 0; i < copy.len; i++) ((char *)copy.data)[i] = ws_to_lower(copy.data[i]);
  return copy;
}

/* Those that a DTD would add to every element are left out. */
static void copy_attributes(builder *tree, ws_html_node *node, const XML_Char **given) {
  size_t count = (size_t)XML_GetSpecifiedAttributeCount(tree->parser) / 2;
  if (count > WS_HTML_MAX_ATTRIBUTES) stop(tree, WS_HTML_TOO_MANY_ATTRIBUTES);
  ws_html_attribute *attributes =
      count && !tree->status ? ws_arena_calloc(tree->arena, count, sizeof *attributes) : NULL;
  for (size_t i = 0; attributes && i < count; i++) {
    attributes[node->attribute_count++] = (ws_html_attribute){
        copy_name(tree, given[2 * i]), ws_arena_copy(tree->arena, ws_str_of(given[2 * i + 1]))};
  }
  node->attributes = attributes;
}

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes) {
  builder *tree = context;
  end_text(tree);
  if (++tree->depth > WS_HTML_MAX_DEPTH) stop(tree, WS_HTML_TOO_DEEP);
  ws_html_node node = {.text = copy_name(tree, name), .position = 1, .tag = GUMBO_TAG_UNKNOWN};
  copy_attributes(tree, &node, attributes);
  draft *added = add_draft(tree, node);
  if (!added) return;
  if (tree->open) {
    added->previous = draft_at(tree, tree->open)->last_child;
    draft_at(tree, tree->open)->last_child = tree->count;
  }
  if (added->previous) added->node.position += draft_at(tree, added->previous)->node.position;
  tree->open = tree->count;
}

static void on_end(void *context, const XML_Char *name) {
  (void)name;
  builder *tree = context;
  end_text(tree);
  if (tree->status) return;
  draft *element = draft_at(tree, tree->open);
  element->end = tree->count + 1;
  tree->open = element->parent;
  tree->depth--;
}

static void on_text(void *context, const XML_Char *text, int len) {
  ws_buffer_add(&((builder *)context)->text, (ws_str){text, (size_t)len});
}

static void on_undeclared_entity(void *context, const XML_Char *name, int is_parameter) {
  builder *tree = context;
  char reference[LONGEST_REFERENCE];
  if (is_parameter || snprintf(reference, sizeof reference, "&%s;", name) >= LONGEST_REFERENCE)
    return;
  ws_buffer_add(&tree->text, ws_html_text(ws_str_of(reference), &tree->scratch));
}

static const ws_html_node *link_nodes(const builder *tree) {
  ws_html_node *nodes = ws_arena_calloc(tree->arena, tree->count, sizeof *nodes);
  for (size_t i = 0; nodes && i < tree->count; i++) {
    const draft *from = draft_at(tree, i + 1);
    nodes[i] = from->node;
    nodes[i].parent = from->parent ? &nodes[from->parent - 1] : NULL;
    nodes[i].previous = from->previous ? &nodes[from->previous - 1] : NULL;
    nodes[i].end = nodes + from->end - 1;
  }
  return nodes;
}

static bool build(builder *tree, ws_str xml, ws_error *error) {
  XML_Parser parser = tree->parser;
  XML_SetUserData(parser, tree);
  XML_SetElementHandler(parser, on_start, on_end);
  XML_SetCharacterDataHandler(parser, on_text);
  /* With a DTD that it has not read, expat takes an undeclared entity for no fault. */
  XML_UseForeignDTD(parser, XML_TRUE);
  XML_SetSkippedEntityHandler(parser, on_undeclared_entity);
  XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, FREE_EXPANSION_BYTES);
  XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MOST_EXPANSION);
  if (xml.len > INT_MAX) tree->status = WS_HTML_TOO_LARGE;
  if (!tree->status && XML_Parse(parser, xml.data, (int)xml.len, XML_TRUE) == XML_STATUS_OK)
    return true;
  if (tree->status) return ws_html_refuse(error, tree->status, tree->limits);
  return ws_error_set(error, WS_ERROR_OTHER, "bad XML at line %lu: %s",
                      (unsigned long)XML_GetCurrentLineNumber(parser),
                      XML_ErrorString(XML_GetErrorCode(parser)));
}

bool ws_xml_parse(ws_html_document *document, ws_str body, ws_str content_type,
                  ws_html_limits limits, ws_error *error) {
  /* expat stops at a stray byte, a control character, or a blank line before the declaration. */
  ws_buffer converted = {0}, cleaned = {0};
  while (body.len && ws_is_space(*body.data)) body = ws_str_skip(body, 1);
  ws_str xml = ws_charset_to_utf8(body, content_type, true, &converted);
  xml = ws_str_trim(ws_plain_document(xml, &cleaned));
  builder tree = {.parser = XML_ParserCreate("UTF-8"), .arena = &document->arena, .limits = limits};
  if (converted.failed) {
    ws_charset_failed(error);
  } else if (!tree.parser || cleaned.failed) {
    ws_error_no_memory(error);
  } else if (build(&tree, xml, error)) {
    document->root = link_nodes(&tree);
    if (!document->root) ws_error_no_memory(error);
  }
  XML_ParserFree(tree.parser);
  ws_buffer *buffers[] = {&converted, &cleaned, &tree.drafts, &tree.text, &tree.scratch};
  for (size_t i = 0; i < WS_COUNT(buffers); i++) ws_buffer_release(buffers[i]);
  return document->root != NULL;
}

ws_str ws_xml_local_name(const ws_html_node *element) {
  ws_str rest = element->text, first = ws_str_split(&rest, ':');
  return rest.len ? rest : first;
}

ws_str ws_xml_namespace(const ws_html_node *element) {
  ws_str local = element->text, prefix = ws_str_split(&local, ':');
  for (const ws_html_node *node = element; node; node = node->parent) {
    for (size_t i = 0; i < node->attribute_count; i++) {
      ws_str name = node->attributes[i].name;
      if (local.len ? ws_str_take(&name, WS_STR("xmlns:")) && ws_str_equal(name, prefix)
                    : ws_str_equal(name, WS_STR("xmlns")))
        return node->attributes[i].value;
    }
  }
  return WS_STR("");
}
