#include "rank/language.h"

#include <pthread.h>

#include "text/utf8.h"

enum {
  SAMPLE_WORDS = 200,
  SAMPLE_BYTES = 4096,
  SLOTS = 4096, /* over twice the words below */
  ANY_LANGUAGE = (1 << WS_LANGUAGE_COUNT) - 1,
};

/* Articles, pronouns, prepositions, conjunctions, auxiliaries and question words, folded. */
static const char *const latin_words[WS_LANGUAGE_COUNT] = {
    [WS_ENGLISH] =
        "a about after also am an and any are as at be been before being between both but by can "
        "could did do does during each for from had has have he her him his how i if in into is it "
        "its me my no not of on or other our s she should so some such t than that the their them "
        "then there these they this those through to was we were what when where which while who "
        "whom whose why will with would you your",
    [WS_GERMAN] =
        "aber als am an auch auf aus bei bis das dass dem den der des die diese dieser du durch "
        "ein "
        "eine einem einen einer eines er es fur haben hat hatte ich ihr ihre im in ist kann man "
        "mit nach nicht oder sein seine sich sie sind uber um und vom von vor wann war waren warum "
        "was welche welchem welchen welcher welches wem wen wer werden wie wir wird wo wurde "
        "wurden zu zum zur",
    [WS_FRENCH] =
        "a au aux avec c ce ces cette combien comment d dans de des du elle en est et etait ete "
        "etre il ils j je l la le les leur mais n ne nous on ont ou par pas pour pourquoi qu quand "
        "que quel quelle quelles quels qui quoi s sa se ses son sont sur un une vous y",
    [WS_SPANISH] =
        "a al como con cual cuales cuando cuantos de del donde el en entre era es esta este fue "
        "fueron ha hay la las le lo los mas mi no o para pero por que quien se ser si sin sobre "
        "son su sus un una y",
    [WS_PORTUGUESE] =
        "a ao aos as com como da das de do dos e ela ele em entre era esta este eu foi mais mas na "
        "nao nas no nos o onde os ou para pela pelo por qual quando que quem sao se ser seu sua "
        "um uma",
    [WS_ITALIAN] =
        "a ai al alla anche che chi come con cosa da dal dalla dei del dell della delle di dove e "
        "ed era gli ha i il in l la le lo ma nel nella non o per perche piu quale quando questo se "
        "si sono su sul un una",
    [WS_DUTCH] =
        "aan als bij dat de deze die dit door een en er heeft het hij hoe ik in is je maar met "
        "naar "
        "niet of om ook op te tot uit van voor waar waarom wanneer was wat we welke werd wie "
        "worden wordt ze zijn",
    [WS_SWEDISH] =
        "ar att av de den det du eller en ett for fran han har hon hur i inte jag kan med "
        "men nar och om pa sig som till vad var varfor vem vi vilken",
    [WS_DANISH] =
        "af at av ble blev de den det du eller en er et for fra han har hun hva hvad hvem "
        "hvilken hvor hvordan hvorfor i ikke jeg kan med men og om pa seg sig som til "
        "var vi",
    [WS_FINNISH] =
        "ei etta han ja joka jos kanssa kuin kuka kun miksi mika milloin missa mita miten "
        "mutta myos ne ole oli olla on ovat se seka sen tai tama",
    [WS_HUNGARIAN] =
        "a az azt csak de egy es ez hogy hogyan hol is ki meg mely mi miert mikor mint "
        "nem vagy van volt",
    [WS_ROMANIAN] =
        "a al ale au ca cand care ce cine cu cum dar de din este fost in la mai nu o pe "
        "pentru prin sa sau se si sunt un unde unei unui",
    [WS_TURKISH] =
        "ama ancak bir bu cok da daha dan de den en gibi hangi hangisi her icin ile ise kac "
        "kadar ki kim kimdir mi mu nasil ne neden nedir nerede nin nun o olan olarak "
        "oldugu sonra su tarafindan ve veya ya",
    [WS_INDONESIAN] =
        "ada adalah akan apa atau bagaimana dalam dan dari dengan di ini itu juga kapan "
        "ke mana mengapa oleh pada saya sebagai siapa tidak untuk yang",
    [WS_POLISH] = "a ako ale by byl co czy dla do gdzie i jak jako je jest jsou kde kdo kdy kiedy "
                  "ktere ktery kto ktora ktore ktory na nebo nie o od oraz po pro przez sa se sie "
                  "to v ve w z za ze",
};

static const char *const other_words[] = {
    /* Russian and Ukrainian */
    "а без бы был была были было в во вы где да для до его ее если есть же за зачем и из или их к "
    "как какая какие каким какое какой когда кто ли мы на не но о об он она они от по почему при с "
    "сколько со так также то у чем что это этот я і що як це та",
    /* Greek */
    "απο για δεν ειναι ενα η θα και με μια να ο οι ποια ποιοσ ποτε που πωσ σε στη στην στο τα τη "
    "την τησ τι το τον του των",
    /* Arabic and Persian */
    "الي التي الذي ان او اي اين بعد بين تم ذلك علي عن في قد كان كانت كم كيف لا لم لماذا ما ماذا "
    "متي "
    "مع من هذا هذه هل هو هي و از است با به در را كه",
    /* Hebrew */
    "או איך אם את גם הוא היא זה כי לא מה מי על עם של",
    /* Hindi */
    "और कब का कि किस की के कैसे को कौन क्या था थी थे ने पर में यह से है हैं",
    /* Chinese */
    "的 了 是 在 和 吗 呢 什 么 哪 谁",
};

typedef struct {
  const char *text;
  uint16_t len;
  uint16_t languages; /* a bit for each */
} small_word;

/* Written once, then only read. */
static small_word table[SLOTS];
static pthread_once_t table_once = PTHREAD_ONCE_INIT;

/* The word's slot, or the empty one that it would take. */
static small_word *slot_of(ws_str word) {
  for (uint32_t at = ws_word_hash(word);; at++) {
    small_word *slot = &table[at % SLOTS];
    if (!slot->len || ws_str_equal((ws_str){slot->text, slot->len}, word)) return slot;
  }
}

static void add_words(const char *list, unsigned languages) {
  for (ws_str rest = ws_str_of(list); rest.len;) {
    ws_str word = ws_str_split(&rest, ' ');
    small_word *slot = slot_of(word);
    *slot = (small_word){word.data, (uint16_t)word.len, (uint16_t)(slot->languages | languages)};
  }
}

static void fill_table(void) {
  for (unsigned i = 0; i < WS_LANGUAGE_COUNT; i++) add_words(latin_words[i], 1U << i);
  for (size_t i = 0; i < WS_COUNT(other_words); i++) add_words(other_words[i], ANY_LANGUAGE);
}

static unsigned languages_where_small(const ws_word *word) {
  if (word->is_compound) return 0;
  if (word->writing == WS_WRITING_KANA || word->writing == WS_WRITING_THAI) return ANY_LANGUAGE;
  pthread_once(&table_once, fill_table);
  return slot_of(word->text)->languages;
}

bool ws_word_is_small(const ws_word *word, ws_language language) {
  return languages_where_small(word) >> language & 1;
}

ws_str ws_without_arabic_article(ws_str word) {
  static const char *const articles[] = {"ال", "وال", "بال", "كال", "فال", "وبال", "لل", "ولل"};
  for (size_t i = 0; i < WS_COUNT(articles); i++) {
    ws_str rest = word;
    if (ws_str_take(&rest, ws_str_of(articles[i])) && ws_utf8_length(rest) >= 2) return rest;
  }
  return word;
}

/* Turkish has few small words, but no other language here has ı, İ or ğ. */
static bool has_turkish_letter(ws_str word) {
  for (size_t i = 0; i + 1 < word.len; i++) {
    if (word.data[i] == '\xC4' && strchr("\xB1\xB0\x9F", word.data[i + 1])) return true;
  }
  return false;
}

ws_language ws_language_guess(ws_str text) {
  int votes[WS_LANGUAGE_COUNT] = {0}, count = 0;
  ws_words words =
      ws_words_in((ws_str){text.data, text.len < SAMPLE_BYTES ? text.len : SAMPLE_BYTES});
  for (ws_word word; count < SAMPLE_WORDS && ws_words_next(&words, &word);) {
    if (word.writing != WS_WRITING_LATIN || word.is_compound) continue;
    count++;
    ws_str source = {text.data + word.start, word.end - word.start};
    if (source.len > word.text.len && has_turkish_letter(source)) votes[WS_TURKISH]++;
    /* A single letter is as likely a variable, an initial or part of "e.g.". */
    unsigned languages = word.text.len > 1 ? languages_where_small(&word) : 0;
    for (; languages; languages &= languages - 1) votes[__builtin_ctz(languages)]++;
  }
  ws_language best = WS_ENGLISH;
  for (ws_language language = 0; language < WS_LANGUAGE_COUNT; language++) {
    if (votes[language] > votes[best]) best = language;
  }
  /* In a list or in code, a few words that look foreign prove nothing. */
  return votes[best] * 16 >= count ? best : WS_ENGLISH;
}
