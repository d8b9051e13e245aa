#include "html/charset.h"

#include <errno.h>
#include <iconv.h>
#include <pthread.h>

#include "html/scanner.h"
#include "text/block.h"
#include "text/utf8.h"

enum {
  LONGEST_LABEL = 24,
  SAMPLED_CHARACTERS = 256,
  META_SEARCH_SIZE = 64 * 1024,
  CONVERSION_STEP = 64 * 1024
};

static const char UTF_8[] = "UTF-8", UTF_16LE[] = "UTF-16LE", UTF_16BE[] = "UTF-16BE";
static const char CP1252[] = "CP1252", GB18030[] = "GB18030", EUC_JP[] = "EUC-JP-MS",
                  ISO_2022_JP[] = "ISO-2022-JP";

/* The WHATWG labels, without punctuation. A page cannot reach iconv's other converters. */
static const struct {
  const char *encoding, *labels;
} ENCODINGS[] = {
    {UTF_8, "utf8 unicode11utf8 unicode20utf8 xunicode20utf8"},
    {CP1252, "windows1252 iso88591 latin1 ascii usascii cp1252 xcp1252 l1 cp819 ibm819 "
             "ansix341968 csisolatin1 iso885911987 isoir100 xuserdefined"},
    {"CP1250", "windows1250 cp1250 xcp1250"},
    {"CP1251", "windows1251 cp1251 xcp1251"},
    {"CP1253", "windows1253 cp1253 xcp1253"},
    {"CP1254", "windows1254 cp1254 xcp1254 iso88599 latin5 l5 csisolatin5 isoir148"},
    {"CP1255", "windows1255 cp1255 xcp1255"},
    {"CP1256", "windows1256 cp1256 xcp1256"},
    {"CP1257", "windows1257 cp1257 xcp1257"},
    {"CP1258", "windows1258 cp1258 xcp1258"},
    {"CP874", "windows874 dos874 iso885911 tis620"},
    {"CP866", "ibm866 866 cp866 csibm866"},
    {"ISO-8859-2", "iso88592 latin2 l2 csisolatin2 isoir101"},
    {"ISO-8859-3", "iso88593 latin3 l3 csisolatin3 isoir109"},
    {"ISO-8859-4", "iso88594 latin4 l4 csisolatin4 isoir110"},
    {"ISO-8859-5", "iso88595 cyrillic csisolatincyrillic isoir144"},
    {"ISO-8859-6", "iso88596 iso88596e iso88596i arabic asmo708 ecma114 isoir127"},
    {"ISO-8859-7", "iso88597 greek greek8 ecma118 elot928 isoir126"},
    {"ISO-8859-8", "iso88598 iso88598e iso88598i hebrew visual logical isoir138"},
    {"ISO-8859-10", "iso885910 latin6 l6 csisolatin6 isoir157"},
    {"ISO-8859-13", "iso885913"},
    {"ISO-8859-14", "iso885914"},
    {"ISO-8859-15", "iso885915 l9 csisolatin9"},
    {"ISO-8859-16", "iso885916"},
    {"KOI8-R", "koi8r koi8 koi cskoi8r"},
    {"KOI8-U", "koi8u koi8ru"},
    {"MACINTOSH", "macintosh mac xmacroman csmacintosh"},
    {"MACCYRILLIC", "xmaccyrillic xmacukrainian"},
    {GB18030, "gb18030 gbk xgbk gb2312 gb231280 chinese csgb2312 isoir58"},
    {"BIG5-HKSCS", "big5 big5hkscs cnbig5 csbig5 xxbig5"},
    {EUC_JP, "eucjp xeucjp cseucpkdfmtjapanese"},
    {ISO_2022_JP, "iso2022jp csiso2022jp"},
    {"CP932", "shiftjis sjis xsjis ms932 mskanji windows31j csshiftjis"},
    {"CP949", "euckr windows949 korean ksc5601 ksc56011987 ksc56011989 cseuckr isoir149"},
    {UTF_16LE, "utf16 utf16le unicode unicodefeff ucs2 csunicode iso10646ucs2"},
    {UTF_16BE, "utf16be unicodefffe"},
};

static const char *encoding_labelled(ws_str label) {
  char letters[LONGEST_LABEL];
  size_t count = 0;
  for (size_t i = 0; i < label.len && count < sizeof letters; i++) {
    if (ws_is_alnum(label.data[i])) letters[count++] = label.data[i];
  }
  for (size_t i = 0; i < WS_COUNT(ENCODINGS); i++) {
    if (ws_str_is_listed((ws_str){letters, count}, ENCODINGS[i].labels))
      return ENCODINGS[i].encoding;
  }
  return NULL;
}

/* The encoding that `text` gives as `name`=label, with or without quotes. */
static const char *encoding_in(ws_str text, ws_str name) {
  while (text.len && !ws_str_starts_with_fold(text, name)) text = ws_str_skip(text, 1);
  if (!text.len) return NULL;
  text = ws_str_skip(text, name.len);
  while (text.len && strchr("= \t\"'", *text.data)) text = ws_str_skip(text, 1);
  size_t end = 0;
  while (end < text.len && !strchr(",; \t\"'", text.data[end])) end++;
  return encoding_labelled((ws_str){text.data, end});
}

static const char *encoding_of_meta(ws_str attributes) {
  bool is_content_type = false;
  ws_str content = {0};
  for (ws_html_attribute attribute; ws_html_next_attribute(&attributes, &attribute);) {
    if (ws_str_equal_fold(attribute.name, WS_STR("charset")))
      return encoding_labelled(attribute.value);
    if (ws_str_equal_fold(attribute.name, WS_STR("content"))) content = attribute.value;
    if (ws_str_equal_fold(attribute.name, WS_STR("http-equiv")))
      is_content_type = ws_str_equal_fold(attribute.value, WS_STR("content-type"));
  }
  return is_content_type ? encoding_in(content, WS_STR("charset")) : NULL;
}

static const char *encoding_of_markup(ws_str html) {
  const char *encoding = NULL;
  ws_html_scanner scanner = {.rest = ws_utf8_clip(html, META_SEARCH_SIZE)};
  for (ws_html_token token; !encoding && ws_html_scan(&scanner, &token);) {
    if (token.kind == WS_TOKEN_START_TAG && token.tag == GUMBO_TAG_META)
      encoding = encoding_of_meta(token.attributes);
  }
  if (!encoding && ws_str_starts_with(html, WS_STR("<?xml")))
    encoding = encoding_in(ws_str_split(&html, '>'), WS_STR("encoding"));
  /* What could be read as ASCII is not UTF-16, whatever it says. */
  return encoding == UTF_16LE || encoding == UTF_16BE ? UTF_8 : encoding;
}

static const char *take_byte_order_mark(ws_str *body) {
  static const struct {
    const char *mark, *encoding;
  } MARKS[] = {{"\xEF\xBB\xBF", UTF_8}, {"\xFF\xFE", UTF_16LE}, {"\xFE\xFF", UTF_16BE}};
  for (size_t i = 0; i < WS_COUNT(MARKS); i++) {
    if (!ws_str_starts_with(*body, ws_str_of(MARKS[i].mark))) continue;
    *body = ws_str_skip(*body, strlen(MARKS[i].mark));
    return MARKS[i].encoding;
  }
  return NULL;
}

/* Opening and closing a converter take a lock inside glibc. A child that was forked while a worker
 * held it would hang, so a fork waits for this one. */
static pthread_mutex_t iconv_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_iconv(void) { pthread_mutex_lock(&iconv_lock); }
static void unlock_iconv(void) { pthread_mutex_unlock(&iconv_lock); }
static void guard_forks(void) { pthread_atfork(lock_iconv, unlock_iconv, unlock_iconv); }

#define NO_CONVERTER ((iconv_t)-1) // NOLINT(performance-no-int-to-ptr): as iconv defines it

/* musl lacks Windows' variants of three encodings, and the Macintosh's two altogether. Read as
 * ASCII, a page in those at least keeps its markup and shows where letters are missing. */
static iconv_t open_converter(const char *encoding) {
  static const struct {
    const char *encoding, *nearest;
  } STAND_INS[] = {{"CP932", "SHIFT_JIS"},
                   {EUC_JP, "EUC-JP"},
                   {"CP874", "TIS-620"},
                   {"MACINTOSH", "ASCII"},
                   {"MACCYRILLIC", "ASCII"}};
  iconv_t converter = iconv_open(UTF_8, encoding);
  for (size_t i = 0; converter == NO_CONVERTER && errno == EINVAL && i < WS_COUNT(STAND_INS); i++) {
    if (strcmp(encoding, STAND_INS[i].encoding) == 0)
      return iconv_open(UTF_8, STAND_INS[i].nearest);
  }
  return converter;
}

static void convert(ws_buffer *out, ws_str body, const char *encoding) {
  static pthread_once_t is_guarded = PTHREAD_ONCE_INIT;
  pthread_once(&is_guarded, guard_forks);
  lock_iconv();
  iconv_t converter = open_converter(encoding);
  unlock_iconv();
  if (converter == NO_CONVERTER) {
    out->failed = true;
    return;
  }
  size_t unit = encoding == UTF_16LE || encoding == UTF_16BE ? 2 : 1;
  /* The last round, with no input, flushes a letter that was waiting for an accent. */
  for (bool flushed = false; !flushed;) {
    char *input = (char *)body.data, *output = ws_buffer_reserve(out, CONVERSION_STEP);
    if (!output) break;
    size_t room = CONVERSION_STEP;
    flushed = body.len == 0;
    size_t result = iconv(converter, flushed ? NULL : &input, &body.len, &output, &room);
    body.data = input;
    out->len += CONVERSION_STEP - room;
    if (result == (size_t)-1 && errno != E2BIG) {
      bool is_euro = encoding == GB18030 && body.len && *body.data == '\x80'; /* as on Windows */
      ws_utf8_add(out, is_euro ? 0x20AC : WS_UTF8_REPLACEMENT);
      body = ws_str_skip(body, body.len < unit ? body.len : unit);
    }
  }
  lock_iconv();
  iconv_close(converter);
  unlock_iconv();
}

/* iconv's ISO-2022-JP lacks the characters that Windows added, such as "①". Its EUC-JP-MS has them,
 * at the same codes with the high bits set. */
static void convert_iso_2022_jp(ws_buffer *out, ws_str body) {
  enum { ASCII, KANJI, KATAKANA } set = ASCII;
  ws_buffer euc = {0};
  for (size_t i = 0; i < body.len; i++) {
    char c = body.data[i];
    if (c == '\x1b' && i + 2 < body.len) {
      set = body.data[i + 1] == '$' ? KANJI : body.data[i + 2] == 'I' ? KATAKANA : ASCII;
      i += 2;
      continue;
    }
    bool is_shifted = set != ASCII && c > ' ';
    if (is_shifted && set == KATAKANA) ws_buffer_add_char(&euc, '\x8e');
    ws_buffer_add_char(&euc, (char)(is_shifted ? c | 0x80 : c));
  }
  convert(out, ws_buffer_str(&euc), EUC_JP);
  out->failed |= euc.failed;
  ws_buffer_release(&euc);
}

static ws_block is_not_ascii(ws_block block) { return block < 0; }

/* Text in another encoding seldom makes a valid sequence, and damaged UTF-8 is mostly valid. */
static bool is_mostly_utf8(ws_str text) {
  size_t good = 0, bad = 0;
  while (text.len && good + bad < SAMPLED_CHARACTERS) {
    text = ws_str_skip(text, ws_block_find(text, 0, is_not_ascii));
    if (text.len) ++*(ws_utf8_next_checked(&text) == WS_UTF8_INVALID ? &bad : &good);
  }
  return good >= bad;
}

ws_str ws_charset_to_utf8(ws_str body, ws_str content_type, bool is_html, ws_buffer *converted) {
  const char *encoding = take_byte_order_mark(&body);
  if (!encoding) encoding = encoding_in(content_type, WS_STR("charset"));
  if (!encoding && is_html) encoding = encoding_of_markup(body);
  if (!encoding) encoding = is_mostly_utf8(body) ? UTF_8 : CP1252;
  if (encoding == UTF_8) return body;
  if (encoding == ISO_2022_JP)
    convert_iso_2022_jp(converted, body);
  else
    convert(converted, body, encoding);
  return ws_buffer_str(converted);
}

ws_str ws_media_type(ws_str content_type) {
  /* A header that was sent twice arrives joined by a comma. */
  ws_str type = ws_str_split(&content_type, ';');
  return ws_str_trim(ws_str_split(&type, ','));
}
