#include "rank/words.h"

#include "text/utf8.h"

typedef struct {
  uint32_t code;
  ws_writing writing;
  size_t end;
} character;

static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_ascii(char c) { return !(c & 0x80); }

static char byte_at(ws_str text, size_t at) { return at < text.len ? text.data[at] : '\0'; }

static inline character character_at(ws_str text, size_t at) {
  char first = byte_at(text, at);
  if (is_ascii(first)) {
    return (character){(uint32_t)first, ws_is_alnum(first) ? WS_WRITING_LATIN : WS_WRITING_NONE,
                       at + 1};
  }
  ws_str rest = ws_str_skip(text, at);
  uint32_t code = ws_utf8_next(&rest);
  return (character){code, ws_writing_of(code), text.len - rest.len};
}

static bool is_spaced_letter(character c) {
  return c.writing > WS_WRITING_MARK && !ws_writing_is_unspaced(c.writing);
}

bool ws_word_starts_part(ws_str text, size_t at) {
  if (!is_upper(byte_at(text, at))) return false;
  return is_lower(text.data[at - 1]) ||
         (is_lower(byte_at(text, at + 1)) && is_lower(byte_at(text, at + 2)));
}

/* Thai and Lao write some vowels before their consonant, and some as a letter after it. */
static bool is_leading_vowel(uint32_t c) { return (c & ~0x80U) >= 0xE40 && (c & ~0x80U) <= 0xE44; }
static bool is_trailing_vowel(uint32_t c) { return (c & ~0x80U) >= 0xE30 && (c & ~0x80U) <= 0xE33; }
/* The later letters of a Hangul syllable, which macOS stores apart in file names. */
static bool is_trailing_jamo(uint32_t c) { return c >= 0x1160 && c <= 0x11FF; }

/* The end of a character of an unspaced script, with all that cannot stand without it. */
static size_t cluster_end(ws_str text, character last) {
  for (;;) {
    character next = character_at(text, last.end);
    bool belongs = next.writing == WS_WRITING_MARK || is_trailing_vowel(next.code) ||
                   is_trailing_jamo(next.code) ||
                   (is_leading_vowel(last.code) && next.writing == WS_WRITING_THAI);
    if (!belongs) return last.end;
    last = next;
  }
}

/* Reads on from `word->end` to the end of a word that is not all ASCII. */
static void extend_word(ws_str text, ws_word *word) {
  for (;;) {
    character next = character_at(text, word->end);
    if (!is_spaced_letter(next) && next.writing != WS_WRITING_MARK) return;
    if (word->end > word->start && ws_word_starts_part(text, word->end)) return;
    if (next.writing > WS_WRITING_LATIN) word->writing = next.writing;
    word->end = next.end;
  }
}

/* Reads the word that starts with `first`, and folds it into `out`. */
static void read_word(ws_str text, character first, ws_word *word, char *out) {
  if (ws_writing_is_unspaced(first.writing)) {
    word->end = cluster_end(text, first);
  } else {
    size_t at = word->start, len = 0;
    for (; at < text.len; at++) {
      char c = text.data[at];
      if (!is_lower(c) && (!ws_is_alnum(c) || (len && ws_word_starts_part(text, at)))) break;
      if (len < WS_WORD_SIZE) out[len++] = (char)(c | 0x20); /* digits have that bit already */
    }
    word->end = at;
    if (!is_ascii(byte_at(text, at))) extend_word(text, word);
    word->text = (ws_str){out, len};
    if (word->end == at) return;
  }
  ws_str source = {text.data + word->start, word->end - word->start};
  word->text = (ws_str){out, ws_fold_word(source, out, WS_WORD_SIZE)};
}

/* Whether another part follows a word that ends at `at`: at once, or after a hyphen, underscores or
 * the zero-width non-joiner of Persian. */
static bool is_continued(ws_str text, size_t at) {
  if (byte_at(text, at) == ' ') return false;
  character next = character_at(text, at);
  if (next.code == '-' || next.code == 0x2010 || next.code == 0x2011 || next.code == 0x200C) {
    return is_spaced_letter(character_at(text, next.end));
  }
  while (next.code == '_') next = character_at(text, next.end);
  return is_spaced_letter(next);
}

/* The "++" or "#" of C++ and C#, when it follows a word that ends at `at`. */
static ws_str suffix_at(ws_str text, size_t at) {
  char first = byte_at(text, at);
  size_t len = first == '#' ? 1 : first == '+' && byte_at(text, at + 1) == '+' ? 2 : 0;
  return (ws_str){text.data + at, len && !ws_is_alpha(byte_at(text, at + len)) ? len : 0};
}

/* Drops all but the latest word from the compound. */
static void keep_last(ws_words *self) {
  memmove(self->folded, self->folded + self->compound.text.len - self->last_len, self->last_len);
  self->compound.text.len = self->last_len;
  self->compound.start = self->last_start;
}

/* Adds the word, which was folded at the compound's end, and decides what comes next. */
static void join(ws_words *self, const ws_word *word) {
  ws_word *compound = &self->compound;
  if (!self->is_joined) compound->start = word->start;
  compound->text = (ws_str){self->folded, compound->text.len + word->text.len};
  compound->end = word->end;
  compound->writing = word->writing;
  self->last_len = word->text.len;
  self->last_start = word->start;

  bool has_parts = self->is_joined;
  if (ws_writing_is_unspaced(word->writing)) {
    self->is_joined = ws_writing_is_unspaced(character_at(self->source, word->end).writing);
    self->is_compound_due = has_parts;
  } else {
    self->is_joined = is_continued(self->source, word->end);
    self->is_compound_due = has_parts && !self->is_joined;
    ws_str suffix = suffix_at(self->source, word->end);
    if (suffix.len) {
      memcpy(self->folded + compound->text.len, suffix.data, suffix.len);
      compound->text = (ws_str){word->text.data, word->text.len + suffix.len};
      compound->start = word->start;
      compound->end += suffix.len;
      self->is_compound_due = true;
    }
  }
  if (compound->text.len > WS_WORD_SIZE) self->is_joined = self->is_compound_due = false;
}

bool ws_words_next(ws_words *self, ws_word *word) {
  if (self->is_compound_due) {
    self->is_compound_due = false;
    *word = self->compound;
    word->is_compound = true;
    return true;
  }
  while (self->at < self->source.len) {
    character first = character_at(self->source, self->at);
    if (first.writing <= WS_WRITING_MARK) {
      self->at = first.end;
      continue;
    }
    if (!self->is_joined) {
      self->compound.text.len = 0;
    } else if (ws_writing_is_unspaced(first.writing)) {
      keep_last(self);
    }
    *word = (ws_word){.start = self->at, .writing = first.writing};
    read_word(self->source, first, word, self->folded + self->compound.text.len);
    self->at = word->end;
    if (word->text.len) {
      join(self, word);
      return true;
    }
    self->is_joined = false; /* a letter that folds to nothing, such as a lone tatweel */
  }
  return false;
}
