#include "config.h"

#include "store/tally-terms.h"

#include "base/tally-text.h"
#include "store/tally-article-numbers.h"

#include <unicode/unorm2.h>

#define MAX_QUERY_CHARS 1000
#define MAX_QUERY_TERMS 96
#define MAX_WORD_BYTES 64
#define KATAKANA_OFFSET (0x30a2 - 0x3042)
#define LONG_VOWEL 0x30fc
#define END_OF_LATIN 0x250

/* Hiragana is mostly grammar, and one kanji is vaguer than two. */
#define HIRAGANA_WEIGHT 0.5
#define SINGLE_WEIGHT 0.7

/* What may or may not be written inside a word, as in 売り上げ and 売上. */
#define OKURIGANA "いえきけぎげしせちっびみめりれ"

#define COMMON_WORDS                                                                               \
  " a about am an and any are as at be been by can could did do does for from had has have how i"  \
  " if in into is it its many me much must my of on or our please s should so t tell than that"    \
  " the their them there these they this those to was we were what when where which who whom why"  \
  " will with would you your "

/* Set phrases of a question, and a particle where it touches a word that is not in hiragana. */
#define GRAMMAR                                                                                                                       \
  "について|に関して|に関する|における|として|教えて|知りたい|ください|下さい|でしょうか|"      \
  "ですか?|ますか?|ません|ました|どのよう[なに]|どの[くぐ]らい|どれ[くぐ]らい|どんな|どう|どこ|" \
  "いくら|いくつ|いつ|なぜ|何|誰|"                                                                                        \
  "(?<=[^\\p{Hiragana}\\s])(?:まで|から|より|する|した|して|され|[とにでへ][はの]?|[はがをのもや]"          \
  ")|"                                                                                                                                \
  "[はがをの](?=[^\\p{Hiragana}\\sー])"

typedef enum
{
  KIND_OTHER,
  KIND_SPACE,
  KIND_DIGIT,
  KIND_LETTER,
  /* From here on, written without spaces. */
  KIND_IDEOGRAPH,
  KIND_KATAKANA,
  KIND_HIRAGANA,
} Kind;

typedef struct
{
  gunichar code;
  Kind kind;
  gboolean is_grammar;
} Letter;

typedef int (*TokenFunc) (void *data, int flags, const char *term, int length, int start, int end);

typedef struct
{
  fts5_tokenizer porter;
  Fts5Tokenizer *instance;
} Stemmer;

static Kind
classify (gunichar c)
{
  if (g_unichar_isdigit (c))
    return KIND_DIGIT;
  if (g_unichar_isspace (c))
    return KIND_SPACE;
  if (!g_unichar_isalnum (c) && !g_unichar_ismark (c))
    return KIND_OTHER;

  switch (c == LONG_VOWEL ? G_UNICODE_SCRIPT_KATAKANA : g_unichar_get_script (c))
    {
    case G_UNICODE_SCRIPT_HIRAGANA:
      return KIND_HIRAGANA;
    case G_UNICODE_SCRIPT_KATAKANA:
      return KIND_KATAKANA;
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HANGUL:
    case G_UNICODE_SCRIPT_THAI:
      return KIND_IDEOGRAPH;
    default:
      return KIND_LETTER;
    }
}

static char *
fold (const char *bytes, gssize length)
{
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *folder = unorm2_getNFKCCasefoldInstance (&status);
  g_autofree char *text = g_utf8_make_valid (bytes, length);
  g_autofree UChar *wide = g_utf8_to_utf16 (text, -1, NULL, NULL, NULL);
  int32_t size = unorm2_normalize (folder, wide, -1, NULL, 0, &status) + 1;
  g_autofree UChar *folded = g_new0 (UChar, size);

  status = U_ZERO_ERROR;
  unorm2_normalize (folder, wide, -1, folded, size, &status);
  return g_utf16_to_utf8 (folded, -1, NULL, NULL, NULL);
}

/* Ends with a letter whose code is 0. */
static Letter *
spell (const char *folded)
{
  Letter *letters = g_new0 (Letter, g_utf8_strlen (folded, -1) + 1);
  Letter *letter = letters;

  for (const char *p = folded; *p != '\0'; p = g_utf8_next_char (p), letter++)
    {
      gunichar c = g_utf8_get_char (p);

      *letter = (Letter){ c, classify (c) };
      if (c >= 0x30a1 && c <= 0x30f6)
        letter->code -= KATAKANA_OFFSET;
      else if (c > G_MAXINT8 && c < END_OF_LATIN)
        g_unichar_fully_decompose (c, FALSE, &letter->code, 1);
    }

  return letters;
}

static gboolean
is_thousands_comma (const Letter *at)
{
  return at[0].code == ',' && at[1].kind == KIND_DIGIT && at[2].kind == KIND_DIGIT
         && at[3].kind == KIND_DIGIT && at[4].kind != KIND_DIGIT;
}

/* Adds a word or a number to `word`, and gives what follows it. */
static const Letter *
read_word (const Letter *at, GString *word)
{
  Kind kind = at->kind;

  for (;; at++)
    {
      if (kind == KIND_DIGIT && is_thousands_comma (at))
        continue;
      if (at->kind != kind && !(kind == KIND_DIGIT && at->code == '.' && at[1].kind == KIND_DIGIT))
        return at;
      if (word->len < MAX_WORD_BYTES)
        g_string_append_unichar (word, at->code);
    }
}

static void
set_letters (GString *term, const Letter *first, const Letter *second)
{
  g_string_append_unichar (g_string_truncate (term, 0), first->code);
  if (second != NULL)
    g_string_append_unichar (term, second->code);
}

static gboolean
has_okurigana (const Letter *at)
{
  return at[0].kind == KIND_IDEOGRAPH && at[1].kind == KIND_HIRAGANA && at[2].kind == KIND_IDEOGRAPH
         && g_utf8_strchr (OKURIGANA, -1, at[1].code) != NULL;
}

static int
keep_stem_cb (void *stem, int flags, const char *term, int length, int start, int end)
{
  g_string_append_len (stem, term, length);
  return SQLITE_OK;
}

static void
stem (Stemmer *stemmer, GString *word)
{
  char whole[2 * MAX_WORD_BYTES];
  int length = (int) g_strlcpy (whole, word->str, sizeof whole);

  if (g_ascii_isalpha (*whole))
    stemmer->porter.xTokenize (stemmer->instance, g_string_truncate (word, 0),
                               FTS5_TOKENIZE_DOCUMENT, whole, length, keep_stem_cb);
}

/* Whether the word at `at` has a hyphen, as e-mail does. `term` gets it without. */
static gboolean
read_compound (Stemmer *stemmer, const Letter *at, GString *term)
{
  const Letter *end = read_word (at, g_string_truncate (term, 0));

  if (at->kind != KIND_LETTER || end->code != '-' || end[1].kind != KIND_LETTER)
    return FALSE;

  read_word (end + 1, term);
  stem (stemmer, term);
  return TRUE;
}

static int
create_cb (void *api, const char **arguments, int n_arguments, Fts5Tokenizer **tokenizer)
{
  g_autofree Stemmer *stemmer = g_new0 (Stemmer, 1);
  void *context;
  int status = ((fts5_api *) api)->xFindTokenizer (api, "porter", &context, &stemmer->porter);

  if (status == SQLITE_OK)
    status = stemmer->porter.xCreate (context, (const char *[]){ "ascii" }, 1, &stemmer->instance);
  if (status == SQLITE_OK)
    *tokenizer = (Fts5Tokenizer *) g_steal_pointer (&stemmer);
  return status;
}

static void
delete_cb (Fts5Tokenizer *tokenizer)
{
  g_autofree Stemmer *stemmer = (Stemmer *) tokenizer;

  stemmer->porter.xDelete (stemmer->instance);
}

static int
emit_character (const Letter *at, GString *term, TokenFunc emit, void *data)
{
  const Letter *next = at + 1;
  int status;

  /* A line may break inside a word, and a heading may space one out. */
  while (next->kind == KIND_SPACE)
    next++;

  set_letters (term, at, NULL);
  status = emit (data, 0, term->str, (int) term->len, 0, 0);
  if (status == SQLITE_OK && next->kind >= KIND_IDEOGRAPH)
    {
      set_letters (term, at, next);
      status = emit (data, FTS5_TOKEN_COLOCATED, term->str, (int) term->len, 0, 0);
    }
  if (status == SQLITE_OK && has_okurigana (at))
    {
      set_letters (term, at, at + 2);
      status = emit (data, FTS5_TOKEN_COLOCATED, term->str, (int) term->len, 0, 0);
    }

  return status;
}

static int
tokenize_cb (
    Fts5Tokenizer *tokenizer, void *data, int flags, const char *text, int length, TokenFunc emit)
{
  g_autofree char *folded = NULL;
  g_autofree Letter *letters = NULL;
  g_autoptr (GString) term = g_string_new (NULL);
  int status = SQLITE_OK;

  if (flags & FTS5_TOKENIZE_QUERY)
    return emit (data, 0, text, length, 0, length);

  folded = fold (length > 0 ? text : "", length);
  letters = spell (folded);
  for (const Letter *at = letters; at->code != 0 && status == SQLITE_OK;)
    if (at->kind >= KIND_IDEOGRAPH)
      status = emit_character (at++, term, emit, data);
    else if (at->kind >= KIND_DIGIT)
      {
        const Letter *start = at;

        at = read_word (at, g_string_truncate (term, 0));
        stem ((Stemmer *) tokenizer, term);
        status = emit (data, 0, term->str, (int) term->len, 0, 0);
        if (status == SQLITE_OK && at->code == '-'
            && read_compound ((Stemmer *) tokenizer, start, term))
          status = emit (data, FTS5_TOKEN_COLOCATED, term->str, (int) term->len, 0, 0);
      }
    else
      at++;

  return status;
}

static void
mark_grammar (const char *folded, Letter *letters)
{
  g_autoptr (GRegex) regex = g_regex_new (GRAMMAR, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start, end;

  for (g_regex_match (regex, folded, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_match_info_fetch_pos (match, 0, &start, &end);
      for (glong i = g_utf8_strlen (folded, start), n = g_utf8_strlen (folded, end); i < n; i++)
        letters[i].is_grammar = TRUE;
    }
}

/* In capitals it is a name, such as IT or WHO. */
static gboolean
is_common_word (const char *word, const char *query)
{
  g_autofree char *spaced = g_strconcat (" ", word, " ", NULL);
  g_autofree char *capitals = g_ascii_strup (word, -1);
  g_autofree char *pattern = g_strconcat ("(?<![A-Z])", capitals, "(?![A-Z])", NULL);

  return strstr (COMMON_WORDS, spaced) != NULL
         && (word[1] == '\0' || !g_regex_match_simple (pattern, query, 0, 0));
}

static void
add_term (GArray *terms, const GString *text, TallyQueryTerm term)
{
  for (guint i = 0; i < terms->len; i++)
    if (g_str_equal (g_array_index (terms, TallyQueryTerm, i).text, text->str))
      return;

  if (terms->len == MAX_QUERY_TERMS)
    return;

  term.text = g_strdup (text->str);
  g_array_append_val (terms, term);
}

static gboolean
is_alike (const Letter *letter, const Letter *other)
{
  return other->kind == letter->kind && !other->is_grammar;
}

static void
add_character (GArray *terms, const Letter *before, const Letter *at, guint position, GString *text)
{
  const Letter *next = at + 1;
  gboolean has_pair = next->kind >= KIND_IDEOGRAPH && !next->is_grammar;
  gboolean is_alone = !has_pair && (before->kind < KIND_IDEOGRAPH || before->is_grammar);

  if (!is_alike (at, before) && !is_alike (at, next) && (at->kind == KIND_IDEOGRAPH || is_alone))
    {
      set_letters (text, at, NULL);
      add_term (terms, text, (TallyQueryTerm){ NULL, position, SINGLE_WEIGHT });
    }

  if (has_okurigana (at))
    {
      set_letters (text, at, at + 2);
      add_term (terms, text, (TallyQueryTerm){ NULL, position, 1 });
    }

  if (has_pair)
    {
      gboolean has_hiragana = at->kind == KIND_HIRAGANA || next->kind == KIND_HIRAGANA;
      gboolean is_fragment = at->kind != KIND_IDEOGRAPH && is_alike (at, next)
                             && (is_alike (at, before) || is_alike (at, at + 2));

      set_letters (text, at, next);
      add_term (
          terms, text,
          (TallyQueryTerm){ NULL, position, has_hiragana ? HIRAGANA_WEIGHT : 1, is_fragment });
    }
}

static void
add_terms (GArray *terms, Stemmer *stemmer, const char *query, gboolean with_common)
{
  g_autofree char *folded = fold (query, -1);
  g_autofree Letter *letters = spell (folded);
  g_autoptr (GString) text = g_string_new (NULL);
  guint position = 0;

  if (!with_common)
    mark_grammar (folded, letters);

  for (const Letter *at = letters; at->code != 0;)
    if (at->kind >= KIND_IDEOGRAPH)
      {
        if (!at->is_grammar)
          add_character (terms, at > letters ? at - 1 : &(Letter){ 0 }, at, position, text);
        at++;
        position++;
      }
    else if (at->kind >= KIND_DIGIT)
      {
        if (read_compound (stemmer, at, text))
          add_term (terms, text, (TallyQueryTerm){ NULL, position, 1 });
        at = read_word (at, g_string_truncate (text, 0));
        if (with_common || !is_common_word (text->str, query))
          {
            stem (stemmer, text);
            add_term (terms, text, (TallyQueryTerm){ NULL, position, 1 });
          }
        position++;
      }
    else
      at++;
}

static void
clear_term (gpointer term)
{
  g_free (((TallyQueryTerm *) term)->text);
}

fts5_api *
tally_terms_get_api (sqlite3 *database)
{
  sqlite3_stmt *statement = NULL;
  fts5_api *api = NULL;

  if (sqlite3_prepare_v2 (database, "SELECT fts5 (?)", -1, &statement, NULL) == SQLITE_OK)
    {
      sqlite3_bind_pointer (statement, 1, (void *) &api, "fts5_api_ptr", NULL);
      sqlite3_step (statement);
    }

  sqlite3_finalize (statement);
  return api;
}

gboolean
tally_terms_register (sqlite3 *database)
{
  fts5_tokenizer methods = { create_cb, delete_cb, tokenize_cb };
  fts5_api *api = tally_terms_get_api (database);

  return api != NULL
         && api->xCreateTokenizer (api, TALLY_TERMS_TOKENIZER, api, &methods, NULL) == SQLITE_OK;
}

GArray *
tally_terms_from_query (sqlite3 *database, const char *query)
{
  GArray *terms = g_array_new (FALSE, FALSE, sizeof (TallyQueryTerm));
  g_autofree char *valid = g_utf8_make_valid (query, -1);
  g_autofree char *start = tally_text_shorten (valid, MAX_QUERY_CHARS);
  g_autofree char *words = tally_article_numbers_respell (start);
  fts5_api *api = tally_terms_get_api (database);
  Fts5Tokenizer *stemmer;

  g_array_set_clear_func (terms, clear_term);
  if (api == NULL || create_cb (api, NULL, 0, &stemmer) != SQLITE_OK)
    return terms;

  add_terms (terms, (Stemmer *) stemmer, words, FALSE);
  if (terms->len == 0)
    add_terms (terms, (Stemmer *) stemmer, words, TRUE);

  delete_cb (stemmer);
  return terms;
}
