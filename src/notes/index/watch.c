#include "notes/index/watch.h"

#include <unistd.h>

static void forget_folders(ws_watch *watch) {
  ws_lookup_release(&watch->positions);
  ws_arena_release(&watch->arena);
  watch->folders = (ws_texts){0};
}

void ws_watch_stop(ws_watch *watch) {
  if (watch->started) close(watch->descriptor);
  forget_folders(watch);
  ws_buffer_release(&watch->touched);
  *watch = (ws_watch){0};
}

#ifdef __linux__

#include <linux/magic.h>
#include <stdalign.h>
#include <stdint.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

#include "notes/base/filename.h"
#include "notes/index/ignore.h"

enum { ZFS_MAGIC = 0x2FC12FC1 };
/* Past this, the paths are too many to look at in one step, and the folder is scanned. */
enum { MOST_TOUCHED_BYTES = 16 * 1024 };

/* On a network or FUSE file system, inotify misses what other machines do. */
static bool is_local(const char *path) {
  struct statfs system;
  if (statfs(path, &system) != 0) return false;
  switch ((uint32_t)system.f_type) {
  case EXT4_SUPER_MAGIC:
  case XFS_SUPER_MAGIC:
  case BTRFS_SUPER_MAGIC:
  case F2FS_SUPER_MAGIC:
  case TMPFS_MAGIC:
  case OVERLAYFS_SUPER_MAGIC:
  case ZFS_MAGIC: return true;
  default: return false;
  }
}

static bool concerns_notes(const struct inotify_event *event) {
  if (!event->len) return true; /* the folder itself, or lost events */
  ws_str name = ws_str_of(event->name);
  if (ws_ignore_is_list(name)) return true;
  return !ws_filename_is_ignored(name) && (event->mask & IN_ISDIR || ws_filename_is_note(name));
}

static void add_touched(ws_watch *watch, const struct inotify_event *event) {
  int position = ws_lookup_get(&watch->positions, ws_lookup_number((uint64_t)event->wd));
  if (!event->len || event->mask & IN_ISDIR || position < 0 ||
      ws_ignore_is_list(ws_str_of(event->name))) {
    ws_watch_invalidate(watch);
    return;
  }
  ws_str folder = watch->folders.items[position];
  ws_buffer_format(&watch->touched, "%s%s%s", folder.data, folder.len ? "/" : "", event->name);
  ws_buffer_add_char(&watch->touched, '\0');
  if (watch->touched.failed || watch->touched.len > MOST_TOUCHED_BYTES) ws_watch_invalidate(watch);
}

static void read_events(ws_watch *watch) {
  alignas(struct inotify_event) char events[8192];
  ssize_t len;
  while ((len = read(watch->descriptor, events, sizeof events)) > 0) {
    for (const char *at = events; at < events + len;) {
      const struct inotify_event *event = (const void *)at;
      if (watch->is_complete && concerns_notes(event)) add_touched(watch, event);
      at += sizeof *event + event->len;
    }
  }
}

void ws_watch_start(ws_watch *watch) {
  if (!watch->started) watch->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  watch->started = watch->descriptor >= 0;
  if (watch->started) read_events(watch);
  forget_folders(watch);
  watch->is_complete = watch->started;
}

void ws_watch_add(ws_watch *watch, const char *path, ws_str folder) {
  if (!watch->is_complete) return;
  uint32_t events = IN_CREATE | IN_DELETE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE |
                    IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR;
  int number = is_local(path) ? inotify_add_watch(watch->descriptor, path, events) : -1;
  ws_lookup_add(&watch->positions, ws_lookup_number((uint64_t)number), (int)watch->folders.count);
  ws_texts_add(&watch->folders, &watch->arena, ws_arena_copy(&watch->arena, folder));
  watch->is_complete = number >= 0 && !watch->positions.failed && !watch->arena.failed;
}

bool ws_watch_read(ws_watch *watch, ws_str *paths) {
  ws_buffer_clear(&watch->touched);
  if (watch->is_complete) read_events(watch);
  *paths = ws_buffer_str(&watch->touched);
  return watch->is_complete;
}

#else

void ws_watch_start(ws_watch *watch) { (void)watch; }

void ws_watch_add(ws_watch *watch, const char *path, ws_str folder) {
  (void)watch;
  (void)path;
  (void)folder;
}

bool ws_watch_read(ws_watch *watch, ws_str *paths) {
  (void)paths;
  return watch->is_complete;
}

#endif
