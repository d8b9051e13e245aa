/* src/rank, for the specs. */
#include <lauxlib.h>

#include "rank/bm25.h"
#include "rank/passages.h"
#include "rank/sentence.h"
#include "rank/snippet.h"
#include "rank/spelling.h"
#include "rank/stem.h"
#include "sandbox/value.h"

static const char *const languages[] = {
    "english", "german",  "french",    "spanish",  "portuguese", "italian",    "dutch",  "swedish",
    "danish",  "finnish", "hungarian", "romanian", "turkish",    "indonesian", "polish", NULL};

/* words(text, language?): all that is known of each word. */
static int words(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  ws_language language = (ws_language)luaL_checkoption(L, 2, "english", languages);
  ws_words cursor = ws_words_in(text);
  ws_stemmer stemmer = {0};
  lua_newtable(L);
  for (ws_word word; ws_words_next(&cursor, &word);) {
    lua_newtable(L);
    ws_field_set_text(L, "text", word.text);
    ws_field_set_text(L, "source", (ws_str){text.data + word.start, word.end - word.start});
    ws_field_set_text(L, "stem", ws_stem(&stemmer, &word, language));
    ws_field_set_boolean(L, "is_compound", word.is_compound);
    ws_field_set_boolean(L, "is_small", ws_word_is_small(&word, language));
    ws_field_set_number(L, "allowance", ws_spelling_allowance(&word));
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  ws_stemmer_release(&stemmer);
  return 1;
}

static int fold(lua_State *L) {
  ws_buffer out = {0};
  ws_fold_add(&out, ws_value_check_text(L, 1));
  lua_pushlstring(L, ws_buffer_str(&out).data, out.len);
  ws_buffer_release(&out);
  return 1;
}

static int language(lua_State *L) {
  lua_pushstring(L, languages[ws_language_guess(ws_value_check_text(L, 1))]);
  return 1;
}

static int distance(lua_State *L) {
  int limit = (int)luaL_checkinteger(L, 3);
  lua_pushinteger(
      L, ws_spelling_distance(ws_value_check_text(L, 1), ws_value_check_text(L, 2), limit));
  return 1;
}

/* bm25(having, total, count, relative_length), with the usual parameters. */
static int bm25(lua_State *L) {
  double rarity = ws_bm25_rarity(luaL_checknumber(L, 1), luaL_checknumber(L, 2));
  lua_pushnumber(L, rarity * ws_bm25_weight((ws_bm25){1.2, 0.75}, luaL_checknumber(L, 3),
                                            luaL_checknumber(L, 4)));
  return 1;
}

static int sentences(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  lua_newtable(L);
  for (size_t start = 0, end; start < text.len; start = end) {
    end = ws_sentence_end(text, start, text.len);
    if (!end) end = text.len;
    ws_str sentence = ws_str_trim((ws_str){text.data + start, end - start});
    lua_pushlstring(L, sentence.data, sentence.len);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

enum { FIRST_TERM = 3 };

static int term_of(void *L, const ws_word *word) {
  for (int i = FIRST_TERM; i <= lua_gettop(L); i++) {
    if (ws_str_equal(word->text, ws_value_check_text(L, i))) return i - FIRST_TERM;
  }
  return -1;
}

/* snippet(text, size, term...): the snippet, with "…" where it cuts a sentence. */
static int snippet(lua_State *L) {
  static const double weights[] = {1, 1, 1, 1};
  ws_str text = ws_value_check_text(L, 1);
  size_t size = (size_t)luaL_checkinteger(L, 2);
  ws_snippet_query query = {term_of, L, weights, (size_t)(lua_gettop(L) + 1 - FIRST_TERM)};
  luaL_argcheck(L, query.term_count <= WS_COUNT(weights), FIRST_TERM, "too many terms");
  ws_snippet found = ws_snippet_find(text, &query, size);
  lua_pushstring(L, found.starts_mid_sentence ? "…" : "");
  lua_pushlstring(L, text.data + found.start, found.end - found.start);
  lua_pushstring(L, found.ends_mid_sentence ? "…" : "");
  lua_concat(L, 3);
  return 1;
}

/* passages(markdown, query, max_chars): their Markdown, and a list with `is_opening`. */
static int passages(lua_State *L) {
  ws_str markdown = ws_value_check_text(L, 1), query = ws_value_check_text(L, 2);
  size_t max_chars = (size_t)luaL_checkinteger(L, 3);
  ws_arena arena = {0};
  ws_passages found;
  bool succeeded = ws_passages_find(&found, markdown, query, max_chars, &arena);
  lua_pushlstring(L, found.markdown.data, found.markdown.len);
  lua_newtable(L);
  ws_field_set_boolean(L, "is_opening", found.is_opening);
  for (size_t i = 0; i < found.count; i++) {
    lua_newtable(L);
    ws_field_set_number(L, "offset", (double)found.items[i].offset);
    ws_field_set_text(L, "heading", found.items[i].heading);
    ws_field_set_text(L, "text", found.items[i].text);
    ws_field_set_text(L, "excerpt", found.items[i].excerpt);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  ws_arena_release(&arena);
  return succeeded ? 2 : 0;
}

__attribute__((visibility("default"))) int luaopen_native_rank(lua_State *L);

int luaopen_native_rank(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"words", words},       {"fold", fold},         {"language", language},
      {"distance", distance}, {"bm25", bm25},         {"sentences", sentences},
      {"snippet", snippet},   {"passages", passages}, {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
