#include "rank/stem.h"

#include <libstemmer.h>
#include <stdlib.h>

#include "text/utf8.h"

enum {
  CACHE_SLOTS = 1 << 14,
  CACHED_SIZE = 29, /* of a word and its stem together, which makes a slot 32 bytes */
  SHORTEST_STEMMED = 3,
  TURKISH_LETTERS = 5,
  TURKISH_ROUNDS = 3,
  POLISH_LETTERS = 6,
};

/* An algorithm is numbered by its language, or after those by its script. */
#define BY_WRITING(writing) (WS_LANGUAGE_COUNT + (writing))
enum { ALGORITHM_COUNT = BY_WRITING(WS_WRITING_OTHER) };

static const char *const snowball_names[ALGORITHM_COUNT] = {
    [WS_ENGLISH] = "english",
    [WS_GERMAN] = "german",
    [WS_FRENCH] = "french",
    [WS_SPANISH] = "spanish",
    [WS_PORTUGUESE] = "portuguese",
    [WS_ITALIAN] = "italian",
    [WS_DUTCH] = "dutch",
    [WS_SWEDISH] = "swedish",
    [WS_DANISH] = "danish",
    [WS_FINNISH] = "finnish",
    [WS_HUNGARIAN] = "hungarian",
    [WS_ROMANIAN] = "romanian",
    [WS_TURKISH] = "turkish",
    [WS_INDONESIAN] = "indonesian",
    [BY_WRITING(WS_WRITING_GREEK)] = "greek",
    [BY_WRITING(WS_WRITING_CYRILLIC)] = "russian",
    [BY_WRITING(WS_WRITING_ARMENIAN)] = "armenian",
    [BY_WRITING(WS_WRITING_ARABIC)] = "arabic",
    [BY_WRITING(WS_WRITING_DEVANAGARI)] = "hindi",
    [BY_WRITING(WS_WRITING_TAMIL)] = "tamil",
};

typedef struct {
  uint8_t algorithm, word_len, stem_len;
  char bytes[CACHED_SIZE]; /* the word, then its stem */
} cached_stem;

struct ws_stemmer_state {
  struct sb_stemmer *snowballs[ALGORITHM_COUNT]; /* each made on first use */
  char scratch[WS_WORD_SIZE];
  cached_stem cache[CACHE_SLOTS];
};

static ws_str snowball(ws_stemmer *self, int algorithm, ws_str word) {
  struct sb_stemmer **stemmer = &self->state->snowballs[algorithm];
  if (!*stemmer) *stemmer = sb_stemmer_new(snowball_names[algorithm], "UTF_8");
  const sb_symbol *stem =
      *stemmer ? sb_stemmer_stem(*stemmer, (const sb_symbol *)word.data, (int)word.len) : NULL;
  if (!stem) {
    self->failed = true;
    return word;
  }
  size_t len = (size_t)sb_stemmer_length(*stemmer);
  return len && len <= WS_WORD_SIZE ? (ws_str){(const char *)stem, len} : word;
}

/* Snowball checks that a suffix's vowels agree with the word's, by the dots that folding took away.
 * So it sees the word with front vowels alone, and says only how much to cut. It may leave some of
 * a chain of suffixes, which further rounds and a limit on letters take off. */
static ws_str turkish_stem(ws_stemmer *self, ws_str word) {
  char *letters = self->state->scratch;
  for (size_t i = 0; i < word.len; i++) {
    char c = word.data[i];
    letters[i] = (char)(c == 'a' || c == 'o' ? 'e' : c == 'u' ? 'i' : c);
  }
  for (int round = 0; round < TURKISH_ROUNDS; round++) {
    size_t len = ws_utf8_length(snowball(self, WS_TURKISH, (ws_str){letters, word.len}));
    if (len < 2 || len >= ws_utf8_length(word)) break;
    word = ws_utf8_first(word, len);
  }
  word = ws_utf8_first(word, TURKISH_LETTERS);
  /* A last consonant is voiced before a suffix: kitap, kitabı. */
  memcpy(letters, word.data, word.len);
  char *last = &letters[word.len - 1];
  *last = (char)(*last == 'b' ? 'p' : *last == 'd' ? 't' : *last == 'g' ? 'k' : *last);
  return (ws_str){letters, word.len};
}

/* Snowball has no Polish or Czech. Their endings are mostly vowels, or lie past the sixth letter.
 */
static ws_str polish_stem(ws_str word) {
  word = ws_utf8_first(word, POLISH_LETTERS);
  while (word.len > SHORTEST_STEMMED && strchr("aeiouy", word.data[word.len - 1])) word.len--;
  return word;
}

/* Snowball cuts the feminine singular and plural to different lengths. */
static ws_str without_arabic_feminine(ws_str word) {
  static const ws_str endings[] = {{"ات", 4}, {"ه", 2}};
  for (size_t i = 0; i < WS_COUNT(endings); i++) {
    if (word.len < endings[i].len) continue;
    ws_str rest = {word.data, word.len - endings[i].len};
    bool has_ending = ws_str_equal(ws_str_skip(word, rest.len), endings[i]);
    if (has_ending && ws_utf8_length(rest) >= SHORTEST_STEMMED) return rest;
  }
  return word;
}

static ws_str find_stem(ws_stemmer *self, int algorithm, ws_str word) {
  if (algorithm == WS_TURKISH) return turkish_stem(self, word);
  if (algorithm == WS_POLISH) return polish_stem(word);
  if (algorithm == BY_WRITING(WS_WRITING_ARABIC)) {
    /* Snowball stems a word with "the" by other rules than the same word without it. */
    word = without_arabic_feminine(ws_without_arabic_article(word));
  }
  return snowball(self, algorithm, word);
}

ws_str ws_stem(ws_stemmer *stemmer, const ws_word *word, ws_language language) {
  ws_str text = word->text;
  int algorithm =
      word->writing == WS_WRITING_LATIN ? (int)language : BY_WRITING((int)word->writing);
  if (algorithm >= ALGORITHM_COUNT || text.len < SHORTEST_STEMMED || ws_is_digit(text.data[0])) {
    return text;
  }
  if (!stemmer->state) stemmer->state = calloc(1, sizeof *stemmer->state);
  if (!stemmer->state) {
    stemmer->failed = true;
    return text;
  }

  cached_stem *slot =
      &stemmer->state->cache[(ws_word_hash(text) + (unsigned)algorithm) % CACHE_SLOTS];
  if (slot->algorithm == algorithm && ws_str_equal((ws_str){slot->bytes, slot->word_len}, text)) {
    return (ws_str){slot->bytes + slot->word_len, slot->stem_len};
  }
  ws_str stem = find_stem(stemmer, algorithm, text);
  if (text.len + stem.len <= CACHED_SIZE && !stemmer->failed) {
    *slot = (cached_stem){(uint8_t)algorithm, (uint8_t)text.len, (uint8_t)stem.len, {0}};
    memcpy(slot->bytes, text.data, text.len);
    memcpy(slot->bytes + text.len, stem.data, stem.len);
  }
  return stem;
}

void ws_stemmer_release(ws_stemmer *stemmer) {
  for (size_t i = 0; stemmer->state && i < ALGORITHM_COUNT; i++) {
    sb_stemmer_delete(stemmer->state->snowballs[i]);
  }
  free(stemmer->state);
  *stemmer = (ws_stemmer){0};
}
