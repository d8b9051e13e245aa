#include "notes/parse/front_matter.h"

#include <yaml.h>

#include "notes/base/record.h"
#include "notes/parse/date.h"
#include "notes/parse/link.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { MAX_SIZE = 256 * 1024, MAX_DEPTH = 32, MAX_KEY = 64 };

typedef struct {
  char text[MAX_KEY];
  size_t len;
} key;

typedef struct {
  ws_note *note;
  yaml_parser_t parser;
  yaml_event_t event;
  const char *fault;
  key property; /* the top-level key being read */
  struct {
    ws_buffer targets;
    key type;
    int confidence;
  } relation; /* the entry of `relations` being read */
} reader;

/* Lower-case, with "_" between words, so that "Superseded-By" is "superseded_by". */
static key key_of(ws_str text) {
  key made = {.len = 0};
  text = ws_str_trim(text);
  if (text.len > MAX_KEY) return made;
  for (; made.len < text.len; made.len++) {
    char c = text.data[made.len];
    made.text[made.len] = c == '-' || c == ' ' ? '_' : ws_to_lower(c);
  }
  return made;
}

static ws_str key_text(const key *name) { return (ws_str){name->text, name->len}; }
static bool key_is(const key *name, const char *text) {
  return ws_str_equal(key_text(name), ws_str_of(text));
}

/* A decimal number, clamped to 0..1. strtod would follow the host's locale. */
static int confidence_of(ws_str text) {
  if (ws_str_starts_with(text, WS_STR("-"))) return 0;
  ws_str whole = ws_str_split(&text, '.');
  for (size_t i = 0; i < whole.len; i++) {
    if (whole.data[i] != '0') return WS_CERTAIN;
  }
  int confidence = 0, unit = WS_CERTAIN / 10;
  for (size_t i = 0; i < text.len && unit && ws_is_digit(text.data[i]); i++, unit /= 10) {
    confidence += (text.data[i] - '0') * unit;
  }
  return confidence;
}

/* Takes the next "[[...]]" off `text`, and gives its target. */
static bool next_wikilink(ws_str *text, ws_str *target) {
  const char *start = text->len ? memmem(text->data, text->len, "[[", 2) : NULL;
  if (!start) return false;
  ws_str inside = ws_str_skip(*text, (size_t)(start + 2 - text->data));
  const char *end = memmem(inside.data, inside.len, "]]", 2);
  if (!end) return false;
  *target = ws_wikilink_target(ws_str_between(inside.data, end));
  *text = ws_str_skip(*text, (size_t)(end + 2 - text->data));
  return true;
}

/* Adds the notes that a value names: its wikilinks, or else the value itself. */
static void add_targets(ws_buffer *records, ws_str value) {
  ws_str rest = value, target;
  while (next_wikilink(&rest, &target)) ws_record_add_line(records, target);
  if (rest.len < value.len) return;
  bool is_url = ws_str_contains(value, WS_STR("://"));
  ws_record_add_line(records, is_url ? value : ws_wikilink_target(value));
}

/* Turns the targets gathered so far into links. */
static void add_links(reader *self, ws_str relation, ws_origin origin, int confidence) {
  for (ws_str targets = ws_buffer_str(&self->relation.targets); targets.len;) {
    ws_note_link link = {ws_record_next(&targets), relation, origin, confidence, false};
    ws_note_link_add(&self->note->links, link);
  }
  self->relation.targets.len = 0;
}

static void read_relation_field(reader *self, const key *field, ws_str value) {
  if (!field || key_is(field, "to")) {
    add_targets(&self->relation.targets, value);
  } else if (key_is(field, "type")) {
    self->relation.type = key_of(value);
  } else if (key_is(field, "confidence")) {
    self->relation.confidence = confidence_of(value);
  }
}

static void end_relation(reader *self) {
  ws_str type = self->relation.type.len ? key_text(&self->relation.type) : WS_STR("related");
  add_links(self, type, WS_ORIGIN_RELATIONS, self->relation.confidence);
  self->relation.type.len = 0;
  self->relation.confidence = WS_CERTAIN;
}

static bool read_date(reader *self, ws_date *date, ws_str value) {
  ws_note_date_outcome outcome = ws_note_date_parse(date, value);
  if (outcome == WS_NOTE_DATE_AMBIGUOUS && !self->note->problem.len) {
    ws_buffer_format(
        &self->note->problem,
        "has the date %.*s, whose day and month cannot be told apart; write YYYY-MM-DD",
        WS_STR_ARGS(value));
  }
  return outcome == WS_NOTE_DATE_READ;
}

/* `field` is the nearest key below the top level, if there is one. */
static void read_value(reader *self, const key *field, ws_str value) {
  ws_note *note = self->note;
  const key *name = &self->property;
  if (key_is(name, "relations")) {
    read_relation_field(self, field, value);
    if (!field) end_relation(self);
  } else if (key_is(name, "supersedes") || key_is(name, "superseded_by") ||
             key_is(name, "contradicts")) {
    add_targets(&self->relation.targets, value);
    add_links(self, key_text(name), WS_ORIGIN_SUPERSESSION, WS_CERTAIN);
  } else if (key_is(name, "source_notes") || key_is(name, "source_facts")) {
    add_targets(&note->sources, value);
  } else if (key_is(name, "aliases") || key_is(name, "alias")) {
    ws_record_add_line(&note->aliases, value);
  } else if (key_is(name, "title") && !note->title.len) {
    ws_buffer_add(&note->title, ws_utf8_clip(value, WS_NOTE_LONGEST_TITLE));
  } else if (key_is(name, "category") && !note->category.len) {
    ws_buffer_add(&note->category, value);
    ws_record_add_line(&note->properties, value);
  } else {
    if ((key_is(name, "updated") || key_is(name, "modified")) &&
        read_date(self, &note->updated, value))
      return;
    if ((key_is(name, "created") || key_is(name, "date")) && read_date(self, &note->created, value))
      return;
    ws_record_add_line(&note->properties, value);
    for (ws_str target; next_wikilink(&value, &target);) {
      ws_note_link link = {target, WS_STR("link"), WS_ORIGIN_LINK, WS_CERTAIN, false};
      ws_note_link_add(&note->links, link);
    }
  }
}

static bool advance(reader *self) {
  yaml_event_delete(&self->event);
  if (self->fault) return false;
  if (yaml_parser_parse(&self->parser, &self->event)) return self->event.type != YAML_NO_EVENT;
  if (self->parser.error == YAML_MEMORY_ERROR) self->note->problem.failed = true;
  self->fault = self->parser.problem ? self->parser.problem : "out of memory";
  return false;
}

/* Empty for a null. YAML's escapes can spell control characters, so the text is cleaned again. */
static ws_str scalar(reader *self) {
  if (self->event.type != YAML_SCALAR_EVENT) return WS_STR("");
  ws_str text = {(const char *)self->event.data.scalar.value, self->event.data.scalar.length};
  bool is_null = self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                 (ws_str_equal(text, WS_STR("~")) || ws_str_equal_fold(text, WS_STR("null")));
  return is_null ? WS_STR("") : ws_plain_line(text, &self->note->scratch);
}

/* Reads the node that starts at the current event. Nested lists are read as one, which is also
 * what an unquoted [[wikilink]] needs. */
static void read_node(reader *self, const key *field, int depth) {
  if (depth > MAX_DEPTH) {
    self->fault = "it nests deeper than 32 levels";
  } else if (self->event.type == YAML_SEQUENCE_START_EVENT) {
    while (advance(self) && self->event.type != YAML_SEQUENCE_END_EVENT) {
      read_node(self, field, depth + 1);
    }
  } else if (self->event.type == YAML_MAPPING_START_EVENT) {
    while (advance(self) && self->event.type != YAML_MAPPING_END_EVENT) {
      key name = key_of(scalar(self));
      if (depth == 0) self->property = name;
      if (self->event.type != YAML_SCALAR_EVENT) read_node(self, &name, depth + 1);
      if (advance(self)) read_node(self, depth ? &name : NULL, depth + 1);
    }
    if (key_is(&self->property, "relations")) end_relation(self);
  } else {
    ws_str value = scalar(self);
    if (value.len) read_value(self, field, value);
  }
}

/* False when the block is no front matter, but prose between two rules. */
static bool read_yaml(ws_note *note, ws_str yaml, size_t first_line) {
  reader self = {.note = note, .relation.confidence = WS_CERTAIN};
  if (!yaml_parser_initialize(&self.parser)) {
    note->problem.failed = true;
    return false;
  }
  yaml_parser_set_input_string(&self.parser, (const unsigned char *)yaml.data, yaml.len);
  while (advance(&self) && (self.event.type == YAML_STREAM_START_EVENT ||
                            self.event.type == YAML_DOCUMENT_START_EVENT)) {
  }
  bool is_mapping = self.event.type == YAML_MAPPING_START_EVENT;
  if (is_mapping) read_node(&self, NULL, 0);
  bool is_broken = self.fault && memchr(yaml.data, ':', yaml.len);
  if (is_broken) {
    yaml_mark_t mark = self.parser.error ? self.parser.problem_mark : self.parser.mark;
    note->problem.len = 0;
    ws_buffer_format(&note->problem, "has front matter that cannot be read from line %zu on: %s",
                     first_line + mark.line, self.fault);
    ws_buffer_add(&note->properties, yaml);
  }
  note->links.failed |= self.relation.targets.failed;
  ws_buffer_release(&self.relation.targets);
  yaml_event_delete(&self.event);
  yaml_parser_delete(&self.parser);
  return is_mapping || is_broken || !ws_str_trim(yaml).len;
}

static bool is_line(ws_str line, ws_str marker) {
  return ws_str_starts_with(line, marker) && ws_str_trim(line).len == marker.len;
}

/* Whether the first line reads "word: ...", as front matter does and prose seldom does. */
static bool opens_with_key(ws_str text) {
  size_t i = 0;
  while (i < text.len && (ws_is_alnum(text.data[i]) || text.data[i] == '_')) i++;
  return i > 0 && i < text.len && text.data[i] == ':';
}

ws_str ws_front_matter_read(ws_note *note, ws_str text) {
  ws_str rest = text, line;
  size_t first_line = 1;
  do {
    line = ws_str_trim(ws_str_split(&rest, '\n'));
    first_line++;
  } while (!line.len && rest.len);
  if (!is_line(line, WS_STR("---"))) return text;

  ws_str yaml = rest;
  while (rest.len && yaml.len - rest.len <= MAX_SIZE) {
    line = ws_str_split(&rest, '\n');
    if (!is_line(line, WS_STR("---")) && !is_line(line, WS_STR("..."))) continue;
    yaml.len = (size_t)(line.data - yaml.data);
    return read_yaml(note, yaml, first_line) ? rest : text;
  }
  if (opens_with_key(yaml)) {
    ws_buffer_format(&note->problem, "has front matter %s, so it is read as plain text",
                     rest.len ? "of more than 256 KiB" : "with no closing ---");
  }
  return text;
}
