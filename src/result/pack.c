#include "result/pack.h"

#include <pthread.h>

#include "base/digest.h"

/* Raise the number when the code below packs the same fields in another way. Doubles and members'
 * integers are packed as they lie in memory, so the byte order is part of the format. */
#define SPELL(...) #__VA_ARGS__ ";"
#define SPELL_VALUE(macro) SPELL(macro)
static const char layout[] = "answer-4;" SPELL_VALUE(__BYTE_ORDER__)
    WS_RESPONSE_FIELDS(SPELL, SPELL) "results;" WS_RESULT_FIELDS(SPELL, SPELL);

static ws_digest format;

static void digest_layout(void) { format = ws_digest_of(ws_str_of(layout)); }

ws_str ws_pack_format(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, digest_layout);
  return (ws_str){(const char *)format.bytes, sizeof(uint64_t)};
}

void ws_pack_number(ws_buffer *out, uint32_t number) {
  unsigned char bytes[] = {number, number >> 8, number >> 16, number >> 24};
  ws_buffer_add(out, (ws_str){(const char *)bytes, sizeof bytes});
}

void ws_pack_text(ws_buffer *out, ws_str text) {
  ws_pack_number(out, (uint32_t)text.len);
  ws_buffer_add(out, text);
}

bool ws_unpack_number(ws_str *in, uint32_t *number) {
  if (in->len < sizeof *number) return false;
  const unsigned char *bytes = (const unsigned char *)in->data;
  *number = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
  *in = ws_str_skip(*in, sizeof *number);
  return true;
}

static bool unpack_text(ws_str *in, ws_str *text) {
  uint32_t len;
  if (!ws_unpack_number(in, &len) || len > in->len) return false;
  *text = (ws_str){in->data, len};
  *in = ws_str_skip(*in, len);
  return true;
}

static bool unpack_bytes(ws_str *in, void *out, size_t size) {
  if (in->len < size) return false;
  memcpy(out, in->data, size);
  *in = ws_str_skip(*in, size);
  return true;
}

static void pack_members(ws_buffer *out, ws_members members) {
  ws_pack_number(out, (uint32_t)members.count);
  for (const ws_member *member = members.items; members.count-- > 0; member++) {
    ws_pack_text(out, member->name);
    ws_pack_number(out, member->type);
    ws_pack_text(out, member->text);
    ws_buffer_add(out, (ws_str){(const char *)&member->integer, sizeof member->integer});
  }
}

static bool unpack_members(ws_str *in, ws_given *given) {
  uint32_t count, type;
  if (!ws_unpack_number(in, &count)) return false;
  while (count-- > 0) {
    ws_member member;
    if (!unpack_text(in, &member.name) || !ws_unpack_number(in, &type) ||
        type > WS_MEMBER_BOOLEAN || !unpack_text(in, &member.text) ||
        !unpack_bytes(in, &member.integer, sizeof member.integer))
      return false;
    member.type = type;
    if (!ws_member_is_valid(&member)) return false;
    given->count = ws_members_insert(given->members, given->count, &member);
  }
  return true;
}

static void pack_record(ws_buffer *out, const ws_field *field, const void *record) {
  for (; field->name; field++) {
    if (field->type < WS_FIELD_LINES) {
      ws_pack_text(out, WS_TEXT_OF(record, field));
    } else if (field->type == WS_FIELD_LINES) {
      ws_texts lines = WS_LINES_OF(record, field);
      ws_pack_number(out, (uint32_t)lines.count);
      for (size_t i = 0; i < lines.count; i++) ws_pack_text(out, lines.items[i]);
    } else if (field->type == WS_FIELD_MEMBERS) {
      pack_members(out, WS_MEMBERS_OF(record, field));
    } else {
      ws_buffer_add(out, (ws_str){(const char *)&WS_NUMBER_OF(record, field), sizeof(double)});
    }
  }
}

static inline bool unpack_field(ws_str *in, const ws_field *field, ws_given *given) {
  ws_given_clear(given);
  if (field->type < WS_FIELD_LINES) return unpack_text(in, &given->text);
  if (field->type == WS_FIELD_MEMBERS) return unpack_members(in, given);
  if (field->type != WS_FIELD_LINES) return unpack_bytes(in, &given->number, sizeof(double));
  uint32_t count;
  if (!ws_unpack_number(in, &count) || count > WS_MAX_LINES) return false;
  while (given->count < count) {
    if (!unpack_text(in, &given->lines[given->count++])) return false;
  }
  return true;
}

static bool unpack_result(ws_answer *answer, ws_section_kind kind, ws_str *in) {
  ws_given hit[WS_RESULT_FIELD_COUNT];
  uint32_t page;
  if (!ws_unpack_number(in, &page)) return false;
  WS_EACH_RESULT_FIELD (i) {
    if (!unpack_field(in, &ws_result_fields[i], &hit[i])) return false;
  }
  ws_section *section = &answer->sections[kind];
  size_t place = section->count;
  bool has_room = ws_answer_add(answer, kind, hit);
  if (section->count > place && !answer->arena.failed) section->items[place].page = page;
  return has_room;
}

void ws_answer_pack(ws_buffer *out, const ws_answer *answer) {
  pack_record(out, ws_response_fields, &answer->response);
  ws_pack_number(out, (uint32_t)answer->warnings.count);
  size_t prefix = answer->rules.provider.len + strlen(": ");
  for (size_t i = 0; i < answer->warnings.count; i++) {
    ws_pack_text(out, ws_str_skip(answer->warnings.items[i], prefix));
  }
  for (ws_section_kind kind = WS_WEB; kind < WS_SECTION_COUNT; kind++) {
    const ws_section *section = &answer->sections[kind];
    ws_pack_number(out, (uint32_t)section->count);
    for (size_t i = 0; i < section->count; i++) {
      ws_pack_number(out, (uint32_t)section->items[i].page);
      pack_record(out, ws_result_fields, &section->items[i]);
    }
  }
}

bool ws_answer_unpack(ws_answer *answer, ws_str in) {
  for (const ws_field *field = ws_response_fields; field->name; field++) {
    ws_given given;
    if (!unpack_field(&in, field, &given)) return false;
    ws_answer_fill(answer, &answer->response, field, &given);
  }
  ws_str text;
  uint32_t count;
  if (!ws_unpack_number(&in, &count)) return false;
  while (count-- > 0) {
    if (!unpack_text(&in, &text)) return false;
    ws_answer_warn(answer, text);
  }
  for (ws_section_kind kind = WS_WEB; kind < WS_SECTION_COUNT; kind++) {
    if (!ws_unpack_number(&in, &count)) return false;
    while (count-- > 0) {
      if (!unpack_result(answer, kind, &in)) return false;
    }
  }
  return in.len == 0 && !answer->arena.failed;
}
