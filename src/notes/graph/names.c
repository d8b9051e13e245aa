#include "notes/graph/names.h"

#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/parse/features.h"
#include "rank/fold.h"

enum { BY_FILE_NAME = 950, BY_ALIAS = 850, BY_FOLDING = 700 };
enum { ANY_NAME = 0 }; /* the hash that fills a filter */

ws_str ws_names_fold(ws_names *names, ws_str name) {
  names->folded.len = 0;
  ws_fold_add(&names->folded, ws_str_trim(name));
  return ws_buffer_str(&names->folded);
}

static ws_str keep_folded(ws_names *names, ws_str name) {
  ws_str folded = ws_names_fold(names, name);
  return ws_str_equal(folded, name) ? name : ws_arena_copy(&names->arena, folded);
}

static int find(const ws_lookup *map, ws_str text) {
  return ws_lookup_get(map, ws_lookup_text(text));
}

void ws_names_add(ws_names *names, int note, ws_str path, ws_str id, ws_str aliases) {
  path = ws_arena_copy(&names->arena, path);
  aliases = ws_arena_copy(&names->arena, aliases);
  if (names->arena.failed) return;
  ws_lookup_add(&names->ids, ws_lookup_text((ws_str){path.data, id.len}), note);
  ws_str stem = ws_filename_id(path);
  ws_lookup_add(&names->file_names, ws_lookup_text(ws_filename_base(stem)), note);
  ws_features_add_name(&names->mentions, ws_filename_base(stem), note);
  ws_str folded = keep_folded(names, stem);
  ws_lookup_add(&names->folded_ids, ws_lookup_text(folded), note);
  for (; folded.len; ws_str_split(&folded, '/')) {
    ws_lookup_add(&names->folded_names, ws_lookup_text(folded), note);
  }
  while (aliases.len) {
    ws_str alias = ws_record_next(&aliases);
    ws_lookup_add(&names->aliases, ws_lookup_text(alias), note);
    ws_lookup_add(&names->folded_names, ws_lookup_text(keep_folded(names, alias)), note);
    ws_features_add_name(&names->mentions, alias, note);
  }
}

bool ws_names_has_id_like(const ws_names *names, ws_str path) {
  return find(&names->ids, path) != WS_LOOKUP_ABSENT ||
         find(&names->ids, ws_filename_id(path)) != WS_LOOKUP_ABSENT;
}

static int find_id(const ws_names *names, ws_str path) {
  int note = find(&names->ids, path);
  return note == WS_LOOKUP_ABSENT && ws_filename_is_note(path)
             ? find(&names->ids, ws_filename_id(path))
             : note;
}

static ws_resolution by_path(ws_names *names, ws_str folder, ws_str target) {
  if (!ws_filename_resolve(&names->path, folder, target))
    return (ws_resolution){WS_LOOKUP_ABSENT, 0};
  ws_str path = ws_buffer_str(&names->path);
  int note = find_id(names, path);
  if (note != WS_LOOKUP_ABSENT) return (ws_resolution){note, WS_CERTAIN};
  note = find(&names->folded_ids, ws_names_fold(names, ws_filename_id(path)));
  return (ws_resolution){note, BY_FOLDING};
}

static ws_resolution by_name(ws_names *names, ws_str target) {
  ws_str name = ws_filename_id(target);
  /* A note in the top folder wins over others of its name, as no longer path can single it out. */
  int note = find_id(names, target);
  if (note != WS_LOOKUP_ABSENT) {
    return (ws_resolution){note, ws_filename_folder(target).len ? WS_CERTAIN : BY_FILE_NAME};
  }
  note = find(&names->file_names, name);
  if (note != WS_LOOKUP_ABSENT) return (ws_resolution){note, BY_FILE_NAME};
  note = find(&names->aliases, target);
  if (note != WS_LOOKUP_ABSENT) return (ws_resolution){note, BY_ALIAS};
  note = find(&names->folded_names, ws_names_fold(names, name));
  return (ws_resolution){note, BY_FOLDING};
}

ws_resolution ws_names_resolve(ws_names *names, ws_str folder, const ws_note_link *link) {
  ws_str target = link->target;
  bool only_a_path = ws_str_starts_with(target, WS_STR("./")) ||
                     ws_str_starts_with(target, WS_STR("../")) ||
                     ws_str_starts_with(target, WS_STR("/"));
  if (only_a_path) return by_path(names, folder, target);
  /* Obsidian writes Markdown links by name too, and front matter may hold relative paths. */
  ws_resolution found = {WS_LOOKUP_ABSENT, 0};
  if (link->relative || ws_filename_is_note(target)) found = by_path(names, folder, target);
  if (found.note != WS_LOOKUP_ABSENT) return found;
  found = by_name(names, target);
  if (found.note != WS_LOOKUP_AMBIGUOUS) return found;
  ws_resolution nearest = by_path(names, folder, target);
  if (nearest.note < 0) return found;
  if (nearest.confidence > BY_FILE_NAME) nearest.confidence = BY_FILE_NAME;
  return nearest;
}

void ws_name_filter_add(ws_name_filter *filter, uint64_t hash) {
  for (size_t i = 0; i < WS_COUNT(filter->words); i++) {
    filter->words[i] |= hash == ANY_NAME ? UINT64_MAX : UINT64_C(1) << (hash >> 6 * i) % 64;
  }
}

bool ws_name_filter_may_have(const ws_name_filter *filter, uint64_t hash) {
  for (size_t i = 0; i < WS_COUNT(filter->words); i++) {
    if (!(filter->words[i] >> (hash >> 6 * i) % 64 & 1)) return false;
  }
  return true;
}

uint64_t ws_names_filter_hash(ws_names *names, ws_str name) {
  name = ws_filename_base(ws_names_fold(names, name));
  while (ws_filename_is_note(name)) name = ws_filename_id(name);
  /* A path that ends in "/", "." or ".." does not show the name that it leads to. */
  if (!name.len || name.data[name.len - 1] == '.') return ANY_NAME;
  return ws_hash_text(ws_str_trim(name));
}

bool ws_names_failed(const ws_names *names) {
  return names->ids.failed || names->file_names.failed || names->aliases.failed ||
         names->folded_ids.failed || names->folded_names.failed || names->path.failed ||
         ws_phrases_failed(&names->mentions) || names->folded.failed || names->arena.failed;
}

void ws_names_release(ws_names *names) {
  ws_lookup_release(&names->ids);
  ws_lookup_release(&names->file_names);
  ws_lookup_release(&names->aliases);
  ws_lookup_release(&names->folded_ids);
  ws_lookup_release(&names->folded_names);
  ws_phrases_release(&names->mentions);
  ws_buffer_release(&names->path);
  ws_buffer_release(&names->folded);
  ws_arena_release(&names->arena);
}
