/* Finds a query in a message after the service has rewritten it. */
#include "text/redact.h"

#include "text/readings.h"

enum {
  MAX_WORDS = 256,
  ECHO_LETTERS = 7, /* of the query, that must stand together */
  MAX_GAP = 2,      /* other words between two of them, such as AND and a field's name */
  SHORT_WORD = 3,
  /* Scripts without spaces are read a character at a time, and each counts for this many letters.
   */
  CHARACTER_LETTERS = 4,
};

typedef struct {
  ws_str written;
  uint64_t hash; /* of its folded characters */
  size_t letters;
  bool is_mark, is_in_query, is_hidden;
} word;

static bool is_unspaced(uint32_t character) {
  return (character >= 0xE00 && character <= 0x109F) ||
         (character >= 0x3040 && character <= 0x9FFF);
}

static bool is_letter(uint32_t character) {
  return ws_reading_is_alnum(character) || (character >= 0xC0 && character < 0x2000) ||
         (character >= 0x3040 && character < 0xFE00);
}

/* False when no word is left in `text`. */
static bool take_word(ws_str *text, word *next) {
  *next = (word){0};
  while (text->len > 0) {
    if (next->letters == 0) next->written = (ws_str){text->data, 0};
    if (next->letters == 0 && ws_str_take(text, WS_STR(WS_REDACTED))) {
      *next = (word){
          {next->written.data, strlen(WS_REDACTED)}, .letters = ECHO_LETTERS, .is_mark = true};
      break;
    }
    ws_reading readings[WS_MOST_READINGS];
    ws_reading front = readings[ws_readings_of(*text, readings) - 1];
    bool stands_alone = is_unspaced(front.character);
    if (next->letters > 0 && (stands_alone || !is_letter(front.character))) break;
    *text = ws_str_skip(*text, front.size);
    if (!is_letter(front.character)) continue;
    next->written.len += front.size;
    next->hash = next->hash * 1000003 + ws_reading_fold(front.character);
    next->letters += stands_alone ? CHARACTER_LETTERS : 1;
    if (stands_alone) break;
  }
  return next->letters > 0;
}

/* Any sentence may have "of the", so short words count for little. */
static size_t weight(const word *self) { return self->letters > SHORT_WORD ? self->letters : 1; }

static bool is_quoted(ws_str text, ws_str part) {
  const char *end = part.data + part.len;
  return part.data > text.data && end < text.data + text.len && strchr("\"'`[(<", part.data[-1]) &&
         strchr("\"'`])>", *end);
}

/* Hides each run of the query's words that is long enough, or is the whole query. */
static void hide_runs(word *words, size_t count, size_t query_letters) {
  for (size_t first = 0; first < count; first++) {
    if (!words[first].is_in_query) continue;
    size_t last = first, letters = 0;
    for (size_t i = first; i < count && i <= last + 1 + MAX_GAP; i++) {
      if (!words[i].is_in_query) continue;
      letters += weight(&words[i]);
      last = i;
    }
    bool is_echo = letters >= query_letters || (last > first && letters >= ECHO_LETTERS);
    for (size_t i = first; is_echo && i <= last; i++) words[i].is_hidden = words[i].is_in_query;
    first = last;
  }
}

void ws_redact_words(ws_buffer *out, ws_str text, ws_str query) {
  word words[MAX_WORDS];
  size_t count = 0, query_letters = 0;
  ws_str rest = text;
  for (; count < MAX_WORDS && take_word(&rest, &words[count]); count++) {
    words[count].is_in_query = words[count].is_mark;
  }
  for (word asked; take_word(&query, &asked); query_letters += weight(&asked)) {
    for (size_t i = 0; i < count; i++) words[i].is_in_query |= words[i].hash == asked.hash;
    /* The text may have been cut short inside its last word. */
    if (count > 0) {
      words[count - 1].is_in_query |= ws_str_take(&asked.written, words[count - 1].written);
    }
  }
  hide_runs(words, count, query_letters);

  const char *copied = text.data;
  bool follows_hidden = false;
  for (const word *next = words; next < words + count; next++) {
    bool is_named = next->letters >= SHORT_WORD && is_quoted(text, next->written);
    bool hides = !next->is_mark && (next->is_hidden || (next->is_in_query && is_named));
    if (hides && !follows_hidden) {
      ws_buffer_add(out, (ws_str){copied, (size_t)(next->written.data - copied)});
      ws_buffer_add(out, WS_STR(WS_REDACTED));
    }
    if (hides) copied = next->written.data + next->written.len;
    follows_hidden = hides;
  }
  ws_buffer_add(out, (ws_str){copied, (size_t)(rest.data - copied)});
}
