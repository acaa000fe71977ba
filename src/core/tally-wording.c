#include "config.h"

#include "core/tally-wording.h"

#define S TALLY_WORDING_START
#define E TALLY_WORDING_END
#define TITLE TALLY_WORDING_TITLE
#define CELL TALLY_WORDING_CELL

/* \b would find no edge between Japanese and Latin letters. */
#define WORD(choices) "(?<![a-z])(?:" choices ")(?![a-z])"
#define SMALL S "\\d\\d?" E
#define WHOLE S "\\d+" E
#define YEAR "(?:1[89]|20)\\d\\d"
#define OLD_OR_FAR_YEAR S "(?!20[123])" YEAR E
#define DAY S "(?:[12]?\\d|3[01])" E
#define PLURAL " (?!" WORD ("was|is|has|as|vs|versus|plus|onwards|shows") ")(?-i:[a-z]+s)(?![a-z])"
#define TO "(?: ?[-–—~〜] ?| to | and |から)"
#define RULE " ?(?:の?法則|ルール|" WORD ("rule|principle") ")"
#define MONTH                                                                                      \
  WORD ("(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"       \
        "Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)")

/* clang-format off */
static const char *const not_claims[] = {
  /* Names: PM2.5, A-12, #3, 3D, 01234, 1.2.3, 2024_sales.csv, and whatever is in an address. */
  "[a-z_](?<!usd|eur|jpy|gbp|inr|cny|rmb|krw|aud|cad|nzd|chf|sek|nok|dkk|pln|brl|mxn|sgd|hkd|twd|"
    "thb|idr|vnd|zar|rs)[-_.]?" S "(?![-+])",
  "[#^]" S,
  WHOLE "(?:_|(?-i:[ADGHQS])(?![a-z])|[a-z]{1,3}\\d|[-a-z0-9_]*\\.[a-z]{3,4}(?![a-z]))",
  S "0\\d",
  E "\\.\\d", "\\d\\." S,
  "(?:://|www\\.)[!-~]*" S,
  WORD ("pm") " " S "(?:2\\.5|10)" E,
  WORD ("no\\.|row|line|column|page|id|(?:at|row) index") " " WHOLE,
  WORD ("rank|index|class|group|cluster|level|type|grade|phase|option|tier|zone") " " SMALL,
  "(?<!each |every |per |this |that |last |\\ba )" WORD ("week|day|hour|quarter|month") " " SMALL,
  WORD ("on day") " " WHOLE,
  "(?:" WORD ("step|figure|fig\\.|table|chart|section|chapter|appendix") " |[§図] ?)"
    S "\\d\\d?(?:\\.\\d\\d?)?" E,
  TITLE S "\\d\\d?\\.\\d\\d?" E "(?! (?:[µμ°℃‰€£¥]|(?:時間|[円倍人件点個分日秒年])(?![\\p{Han}のごあ])))"
    "[.:)]? (?-i:[A-Z]|[^ -~])",
  E "(?:[章節](?!約)|条(?![件約例])|項(?!目))",
  "(?:" WORD ("articles?|art\\.|clauses?|paragraphs?|section") " |§ ?)(?:\\d+(?:" TO "|\\())?"
    S "\\d{1,3}(?:\\.\\d\\d?)?" E,
  "(?<![a-z.])pp?\\. (?:\\d+" TO ")?" WHOLE, WHOLE "(?:ページ|頁)(?:目|によ|に記|を?参照)", "第\\d+条の" WHOLE,
  S "[28]0" E "[-/:対][28]0" RULE, "[28]0[-/:対]" S "[28]0" E RULE,
  WORD ("version|python") " " S,
  "(?:ステップ|手順|図|(?<!\\p{Han})表|クラスター?|グループ) ?" WHOLE,

  /* Dates and times. */
  E "[-/:]\\d+[-/:]\\d", "\\d[-/:]" S "[^" E "]*\\d" E "[-/:]\\d", "\\d[-/:]\\d+[-/:]" S,
  S "(?:\\d|1[0-2])" E "/\\d\\d?(?!\\d)", "(?<!\\d)(?:\\d|1[0-2])/" SMALL,
  YEAR "[-–/]" SMALL, SMALL "/" YEAR,
  SMALL ":\\d\\d", "\\d:" S "\\d\\d" E,
  SMALL "(?:" TO "\\d\\d?)? ?" WORD ("[ap]\\.?m|o.clock"),
  MONTH "\\.? (?:\\d\\d?" TO ")?" DAY, DAY "(?:" TO "\\d\\d?)?(?: of|\\.)? " MONTH,
  "(?:" MONTH "\\.?|" WORD ("q\\d|fy|in") ") ?['’]" SMALL,
  SMALL "年(?:\\d\\d?月|[上下]半?期|第\\d|q\\d|\\dq)",
  SMALL "(?:" TO "\\d\\d?)? ?(?:月|時(?!間)|日(?!間|分))", "時" SMALL "分",
  "(?:令和|平成|昭和) ?" S, S "\\d0" E "'?s(?![a-z])",

  /* Places in an order. */
  E WORD ("st|nd|rd|th"),
  WORD ("top|bottom|first|last") "[- ]" WHOLE,
  "(?:第|上位|下位|トップ|ベスト|ワースト|先頭|最初の) ?" WHOLE,
  WHOLE " ?(?:位|番|号|[丁つ行列日回週件人年]目|年度|年代|年生|歳?代|等|級|次)",
  "(?:^|[\\n" TITLE CELL "]) *\\(?" SMALL "(?:[.:] |\\) ?|\\.(?=[^ -~]))\\S",

  /* What a figure is measured per or over, and the conventions of statistics. */
  WORD ("per") " " S, S "1[0,万]*" E "[^\\d、。]{0,3}(?:あたり|当たり|につき|ごと)", S "1" E "つ",
  S "1" E " ?[^\\d\\s,.、。=]{1,6} ?= ?[$¥€£]?\\d",
  S "1" E " ?(?:米?ドル|ユーロ|ポンド|(?:人民)?元|ウォン|円|" WORD ("(?-i:[A-Z]{3})|(?:us )?dollar|euro|pound|yen") ")"
    "(?:は| (?:is|equals|buys) )[^\\d.,、。]{0,14}\\d",
  WHOLE "(?:-(?:minute|hour|day|week|month|year)|.{1,3}移動平均)",
  WORD ("next|past|every") " " WHOLE " " WORD ("(?:hour|day|week|month|year)s"),
  WORD ("within") " " S "(?:7|14|[369]0|180|24|48|72)" E " " WORD ("hours|days"),
  WORD ("within") " " S "(?:[1236]|12)" E " " WORD ("(?:week|month|year)s?"),
  WORD ("p(?:-value)?") "値? ?[<≤] ?" S "(?:0?\\.0*1|10|1(?:\\.0)? ?[e×x][^" E "]*)" E,
  S "9[059] ?%" E " ?(?:の?信頼|" WORD ("confidence|ci|prediction|credible") ")",
  "(?:[<>≤≥]|α ?=|" WORD ("alpha(?: =| of)?|than|below|above|(?:level|threshold)(?: of)?") "|水準) ?\\(?"
    S "0?\\.(?:05|0+1)" E,
  S "(?:0?\\.0[15]|[15]%)" E " ?(?:" WORD ("significance|level|threshold") "|水準)",
  S "0\\.(?:05|0+1)" E "(?:未満|以下|より|を[下上]回)", "有意水準" S,
  NULL,
};

/* Quantities that the patterns above would take for dates. */
static const char *const not_dates[] = {
  WORD ("in") " " MONTH " " SMALL PLURAL,
  "(?:平均|中央値|最長|最短|合計|約|リードタイム|日数|期間|間隔)[はがもで:]? ?約?" S "(?!1" E ")\\d+" E
    "日(?![あ当目にのごか~〜(\\d-]|まで|時点)",
  SMALL "日(?:かか|短縮|短く|長く)",
  NULL,
};

static const char *const years[] = { S YEAR E, NULL };

/* What makes a quantity of a number that looks like a year. */
static const char *const amounts[] = {
  "\\p{Sc} ?" S,
  E " ?(?:[円件人個台点回行]|" WORD ("rows|records|entries|units|items|people|yen|dollars|euros|kg|km") ")",
  "(?:" WORD ("total|sum|mean|average|median|count|amount") "(?: is| was| of|:| =)|(?:合計|平均|総数|件数)[はが:]?) ?"
    S "\\d+" E "(?! ?年)",
  WORD ("there (?:are|were)|had|received|placed|sold") " " WHOLE PLURAL,
  /* These say less, so they leave the years around ours alone: "2024 sales". */
  "(?<!\\bin |the |for |\\bof |since |from |\\bby |until |to |and |\\d, )" OLD_OR_FAR_YEAR PLURAL,
  "[数量額計][はが:] ?" OLD_OR_FAR_YEAR "(?! ?年)",
  CELL OLD_OR_FAR_YEAR "$",
  NULL,
};

static const char *const hedges[] = {
  "(?:" WORD ("about|around|approximately|approx\\.?|roughly|nearly|almost|close to|up to")
    "|(?<![\\d%])~|[≈≒約]|およそ|ほぼ) ?\\p{Sc}?(?:[\\d.,]+%?" TO "\\p{Sc}?)?" S,
  E "(?:\\+|[^\\d、。]{0,2}(?:程度|ほど|前後|近く|弱|強|余り|[くぐ]らい))",
  NULL,
};

static const char *const floors[] = {
  "(?:" WORD ("over|above|exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?|at least|"
              "(?:more|greater|higher|larger|longer) than") "|(?<![-=])[>≥]=?) ?\\p{Sc}?" S,
  E "[^\\d、。]{0,2}(?:以上|を?超|を上回)",
  NULL,
};

static const char *const ceilings[] = {
  "(?:" WORD ("under|below|at most|(?:less|fewer|lower|smaller|shorter) than") "|[<≤]=?) ?\\p{Sc}?" S,
  E "[^\\d、。]{0,2}(?:未満|以下|足らず|を下回)",
  NULL,
};

static const char *const denials[] = {
  "(?:" WORD ("no|not|never|none|neither") "|n['’]t)[^.,;" S "]*" S,
  E "[^\\d、。]{0,12}(?:ない|なかっ|ません|ず)",
  NULL,
};

/* 5m and 3t may be metres and tonnes, unlike 5M and $5m. */
static const char *const measures[] = { "(?<!\\p{Sc})" S "[^" E "\\p{Sc}]*(?-i:[mt])" E, NULL };

static const char *const range_starts[] = { E TO "\\p{Sc}?\\d", NULL };
static const char *const points[] = { E " ?(?:ポイント|" WORD ("pp|pts?|percentage|points?") ")", NULL };

/* Headings of columns that hold labels. */
static const char *const label_headings[] = {
  "^(?:#|no\\.?|rank|index|year|month|day|hour|week|quarter|step|順位|番号|年度?|月|日|時)$",
  WORD ("id|code") "$", "(?:番号|コード)$",
  NULL,
};

static const char *const date_headings[] = {
  WORD ("years?|yr|fy|date|period|since|from|to|until|when|founded|built|born|cohort"), "[年期]|日付",
  NULL,
};

static const char *const share_headings[] = {
  "(?<!\\d|\\d )[%％]", WORD ("percent|percentage|share"), "構成比|割合|率(?!\\p{Han})",
  NULL,
};

/* A call, an assignment or a statement. */
static const char *const programs[] = {
  "[a-z_\\]]\\((?![-+]?[\\d.,]+%\\))", "(?m:^[^(=\\n]*=(?!==))",
  "(?m:^ *(?:import|def|select|with) )",
  NULL,
};
/* clang-format on */

gboolean
tally_wording_matches (TallyWording pattern, const char *text)
{
  static const char *const *const choices[TALLY_N_WORDINGS] = {
    not_claims, not_dates,      years,         amounts,        hedges,
    floors,     ceilings,       denials,       measures,       range_starts,
    points,     label_headings, date_headings, share_headings, programs,
  };
  static GRegex *compiled[TALLY_N_WORDINGS];

  if (g_once_init_enter (&compiled[pattern]))
    {
      g_autofree char *source = g_strjoinv ("|", (GStrv) choices[pattern]);

      g_once_init_leave (&compiled[pattern],
                         g_regex_new (source, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
    }

  return g_regex_match (compiled[pattern], text, 0, NULL);
}
