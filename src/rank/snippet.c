#include "rank/snippet.h"

#include <math.h>

#include "rank/sentence.h"
#include "text/utf8.h"

enum {
  RECENT_TERMS = 32,
  FULL_LINE =
      60, /* in bytes: a line with less prose, such as a heading or code, is a poorer snippet */
};

static const double EMPTY_LINE_SHARE = 0.8, MARGIN = 1.000001;

typedef struct {
  int term;
  size_t start;
} sighting;

/* Terms that stand close together. The offsets are in `line`. */
typedef struct {
  ws_str line;
  size_t start, end;
  double weight;
} cluster;

/* What a line's terms count for, by how much of it is words without the symbols of code. */
static double share_of(ws_str line) {
  static const char SYMBOLS[] = "=_{}[]<>/\\$";
  size_t prose = 0;
  while (line.len && prose < FULL_LINE) {
    ws_str word = ws_str_split(&line, ' ');
    size_t len = 0;
    while (len < word.len && len < FULL_LINE && !strchr(SYMBOLS, word.data[len])) len++;
    if (len == word.len || len == FULL_LINE) prose += len + 1;
  }
  return EMPTY_LINE_SHARE + (1 - EMPTY_LINE_SHARE) * fmin((double)prose / FULL_LINE, 1);
}

static void find_cluster(ws_str line, const ws_snippet_query *query, size_t span, cluster *best) {
  double share = 0;
  sighting recent[RECENT_TERMS]; /* the latest of each term within the span, oldest first */
  int count = 0;
  ws_words words = ws_words_in(line);
  for (ws_word word; ws_words_next(&words, &word);) {
    int term = query->term_of(query->context, &word), kept = 0;
    if (term < 0) continue;
    if (!count) share = share_of(line);
    double weight = query->weights[term];
    size_t start = word.start;
    for (int i = count == RECENT_TERMS; i < count; i++) {
      if (recent[i].term == term || recent[i].start + span < word.end) continue;
      weight += query->weights[recent[i].term];
      if (recent[i].start < start) start = recent[i].start;
      recent[kept++] = recent[i];
    }
    recent[kept] = (sighting){term, word.start};
    count = kept + 1;
    if (weight * share > best->weight * MARGIN) {
      *best = (cluster){line, start, word.end, weight * share};
    }
  }
}

/* Starts with the cluster's sentence if the cluster then still fits, else a few words before it. */
static ws_snippet find_start(cluster found, size_t size) {
  ws_str line = found.line;
  size_t earliest = found.end > size ? found.end - size : 0, start = 0;
  for (size_t end = earliest; (end = ws_sentence_end(line, end, found.start));) {
    if (end <= found.start) start = ws_str_after_spaces(line, end);
  }
  if (start >= earliest) return (ws_snippet){.start = start};

  start = found.start > earliest ? (earliest + found.start) / 2 : found.start;
  const char *space = memchr(line.data + start, ' ', found.start - start);
  start = space ? (size_t)(space + 1 - line.data) : ws_utf8_clip(line, start).len;
  return (ws_snippet){.start = start, .starts_mid_sentence = true};
}

static void find_end(cluster found, size_t size, ws_snippet *snippet) {
  ws_str line = found.line;
  size_t latest = snippet->start + size;
  if (line.len <= latest) {
    snippet->end = line.len;
    return;
  }
  for (size_t end = found.end; (end = ws_sentence_end(line, end, latest)) && end <= latest;) {
    snippet->end = end;
  }
  if (snippet->end) return;
  snippet->end = snippet->start + ws_sentence_clip(ws_str_skip(line, snippet->start), size).len;
  snippet->ends_mid_sentence = true;
}

ws_snippet ws_snippet_find(ws_str text, const ws_snippet_query *query, size_t size) {
  double total = 0;
  for (size_t i = 0; i < query->term_count; i++) total += query->weights[i];
  cluster best = {0};
  for (ws_str rest = text; rest.len && (!best.line.len || best.weight * MARGIN < total);) {
    ws_str line = ws_str_trim(ws_str_split(&rest, '\n'));
    if (!best.line.len) best.line = line;
    find_cluster(line, query, size * 2 / 3, &best);
  }
  if (!best.line.len) return (ws_snippet){0};

  ws_snippet snippet = find_start(best, size);
  find_end(best, size, &snippet);
  snippet.start += (size_t)(best.line.data - text.data);
  snippet.end += (size_t)(best.line.data - text.data);
  return snippet;
}
