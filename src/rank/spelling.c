#include "rank/spelling.h"

#include <stdlib.h>

#include "text/utf8.h"

enum { LETTERS_FOR_ONE_EDIT = 4, LETTERS_FOR_TWO_EDITS = 8 };
enum { LETTERS_PER_STRAY_LETTER = 5 };

int ws_spelling_allowance(const ws_word *word) {
  if (ws_writing_is_unspaced(word->writing)) return 0;
  for (size_t i = 0; i < word->text.len; i++) {
    if (ws_is_digit(word->text.data[i])) return 0;
  }
  size_t letters = ws_utf8_length(word->text);
  return (letters >= LETTERS_FOR_ONE_EDIT) + (letters >= LETTERS_FOR_TWO_EDITS);
}

/* Swapping, doubling or leaving out a letter seldom makes another word. A stray letter in a short
 * one often does: "cart" and "card", "took" and "too". */
bool ws_spelling_is_likely(ws_str typed, ws_str meant, int distance) {
  if ((size_t)distance * LETTERS_PER_STRAY_LETTER <= ws_utf8_length(typed)) return true;
  for (ws_str letter; typed.len; typed = ws_str_skip(typed, letter.len)) {
    letter = ws_utf8_first(typed, 1);
    if (!ws_str_contains(meant, letter)) return false;
  }
  return true;
}

static int decode(ws_str text, uint32_t *characters) {
  int count = 0;
  while (text.len && count < WS_WORD_SIZE) characters[count++] = ws_utf8_next(&text);
  return count;
}

static int least(int a, int b) { return a < b ? a : b; }

/* The "optimal string alignment" distance, keeping the last three rows of its table. */
int ws_spelling_distance(ws_str a, ws_str b, int limit) {
  uint32_t from[WS_WORD_SIZE], to[WS_WORD_SIZE];
  int from_count = decode(a, from), to_count = decode(b, to);
  if (abs(from_count - to_count) > limit) return limit + 1;

  int rows[3][WS_WORD_SIZE + 1];
  for (int k = 0; k <= to_count; k++) rows[0][k] = k;
  for (int i = 1; i <= from_count; i++) {
    int *row = rows[i % 3];
    const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    int best = row[0] = i;
    for (int k = 1; k <= to_count; k++) {
      row[k] = least(least(above[k], row[k - 1]) + 1, above[k - 1] + (from[i - 1] != to[k - 1]));
      if (i > 1 && k > 1 && from[i - 1] == to[k - 2] && from[i - 2] == to[k - 1]) {
        row[k] = least(row[k], two_above[k - 2] + 1);
      }
      best = least(best, row[k]);
    }
    if (best > limit) return limit + 1;
  }
  return least(rows[from_count % 3][to_count], limit + 1);
}
