/* Small words ("the", "und", "что"), and the language that they reveal. Only languages in Latin
 * letters need telling apart: a word in another script shows its language by that script. */
#ifndef WS_RANK_LANGUAGE_H
#define WS_RANK_LANGUAGE_H

#include "rank/words.h"

/* Indexes store these numbers, so add new ones at the end. */
typedef enum {
  WS_ENGLISH,
  WS_GERMAN,
  WS_FRENCH,
  WS_SPANISH,
  WS_PORTUGUESE,
  WS_ITALIAN,
  WS_DUTCH,
  WS_SWEDISH,
  WS_DANISH, /* and Norwegian */
  WS_FINNISH,
  WS_HUNGARIAN,
  WS_ROMANIAN,
  WS_TURKISH,
  WS_INDONESIAN,
  WS_POLISH, /* and Czech and Slovak */
  WS_LANGUAGE_COUNT,
} ws_language;

/* The language of the Latin words near the start of `text`. English unless another shows more. */
ws_language ws_language_guess(ws_str text);

/* Whether the word says too little to decide a ranking. `language` matters only for Latin words:
 * "die" is small in German alone. A lone kana or Thai letter is small, and a compound never is. */
bool ws_word_is_small(const ws_word *word, ws_language language);

/* Takes off "the", which Arabic joins to a word, and an "and" or a preposition before that. */
ws_str ws_without_arabic_article(ws_str word);

#endif
