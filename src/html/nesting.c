#include "html/nesting.h"

/* A search of the open elements may take this many steps for each piece, on average. */
enum { STEPS_PER_PIECE = 32, IMPLIED_ELEMENTS = 3 /* <html>, <head> and <body> */ };

/* The standard's groups of elements. */
enum {
  CLOSES_P = 1 << 0,
  SPECIAL = 1 << 1,
  FORMATTING = 1 << 2, /* reopened if another tag closes it */
  VOID = 1 << 3,
  IN_HEAD = 1 << 4,
  TABLE_PART = 1 << 5,
  SCOPE = 1 << 6, /* no end tag within it reaches past it */
  RARE = 1 << 7,  /* has rules of its own, which are left to Gumbo */
  BLOCK = CLOSES_P | SPECIAL,
};

#define TAG(name) [GUMBO_TAG_##name]
// clang-format off
static const uint8_t GROUPS[GUMBO_TAG_LAST + 1] = {
    TAG(ADDRESS) = BLOCK, TAG(ARTICLE) = BLOCK, TAG(ASIDE) = BLOCK, TAG(BLOCKQUOTE) = BLOCK,
    TAG(CENTER) = BLOCK, TAG(DD) = BLOCK, TAG(DETAILS) = BLOCK, TAG(DIR) = BLOCK, TAG(DIV) = BLOCK,
    TAG(DL) = BLOCK, TAG(DT) = BLOCK, TAG(FIELDSET) = BLOCK, TAG(FIGCAPTION) = BLOCK,
    TAG(FIGURE) = BLOCK, TAG(FOOTER) = BLOCK, TAG(FORM) = BLOCK, TAG(H1) = BLOCK, TAG(H2) = BLOCK,
    TAG(H3) = BLOCK, TAG(H4) = BLOCK, TAG(H5) = BLOCK, TAG(H6) = BLOCK, TAG(HEADER) = BLOCK,
    TAG(HGROUP) = BLOCK, TAG(LI) = BLOCK, TAG(LISTING) = BLOCK, TAG(MENU) = BLOCK, TAG(NAV) = BLOCK,
    TAG(OL) = BLOCK, TAG(P) = BLOCK, TAG(PRE) = BLOCK, TAG(SECTION) = BLOCK, TAG(SUMMARY) = BLOCK,
    TAG(UL) = BLOCK, TAG(XMP) = BLOCK, TAG(HR) = BLOCK | VOID,
    TAG(MAIN) = CLOSES_P, /* Gumbo 0.10 does not count it as special */

    TAG(A) = FORMATTING, TAG(B) = FORMATTING, TAG(BIG) = FORMATTING, TAG(CODE) = FORMATTING,
    TAG(EM) = FORMATTING, TAG(FONT) = FORMATTING, TAG(I) = FORMATTING, TAG(S) = FORMATTING,
    TAG(SMALL) = FORMATTING, TAG(STRIKE) = FORMATTING, TAG(STRONG) = FORMATTING,
    TAG(TT) = FORMATTING, TAG(U) = FORMATTING, TAG(NOBR) = FORMATTING,

    TAG(AREA) = VOID, TAG(BR) = VOID, TAG(EMBED) = VOID, TAG(IMG) = VOID, TAG(INPUT) = VOID,
    TAG(PARAM) = VOID, TAG(SOURCE) = VOID, TAG(TRACK) = VOID, TAG(WBR) = VOID,
    TAG(BASE) = VOID | IN_HEAD, TAG(LINK) = VOID | IN_HEAD, TAG(META) = VOID | IN_HEAD,
    TAG(SCRIPT) = IN_HEAD, TAG(STYLE) = IN_HEAD, TAG(TITLE) = IN_HEAD,

    TAG(TABLE) = BLOCK | SCOPE | TABLE_PART, TAG(CAPTION) = SPECIAL | SCOPE | TABLE_PART,
    TAG(TD) = SPECIAL | SCOPE | TABLE_PART, TAG(TH) = SPECIAL | SCOPE | TABLE_PART,
    TAG(TBODY) = SPECIAL | TABLE_PART, TAG(THEAD) = SPECIAL | TABLE_PART,
    TAG(TFOOT) = SPECIAL | TABLE_PART, TAG(TR) = SPECIAL | TABLE_PART,
    TAG(COLGROUP) = SPECIAL | TABLE_PART, TAG(COL) = VOID | TABLE_PART,
    TAG(BUTTON) = SPECIAL, TAG(SELECT) = SPECIAL, TAG(BODY) = SPECIAL | SCOPE,

    TAG(BASEFONT) = RARE, TAG(BGSOUND) = RARE, TAG(KEYGEN) = RARE, TAG(MENUITEM) = RARE,
    TAG(RB) = RARE, TAG(RP) = RARE, TAG(RT) = RARE, TAG(RTC) = RARE,
};
// clang-format on

typedef struct {
  ws_html_node *node, *last_element; /* its last child that is one */
  uint8_t tag;                       /* as it nests */
} open_element;

typedef struct {
  ws_html_pieces pieces;
  ws_html_node *next;
  open_element open[WS_HTML_MAX_DEPTH + 1];
  size_t depth;
  uint16_t open_counts[GUMBO_TAG_LAST + 1];
  size_t steps_left;
  bool has_given_up;
} nester;

static bool is_in(uint8_t tag, unsigned groups) { return (GROUPS[tag] & groups) != 0; }
static uint8_t current(const nester *tree) { return tree->open[tree->depth - 1].tag; }

static void add(nester *tree, const ws_html_piece *piece) {
  open_element *parent = &tree->open[tree->depth - 1];
  ws_html_node *node = tree->next++;
  *node = ws_html_node_of(piece, parent->node, tree->next);
  if (piece->tag == WS_HTML_TEXT_NODE) return;
  node->previous = parent->last_element;
  if (node->previous) node->position = node->previous->position + 1;
  parent->last_element = node;
  if (is_in(piece->nests_as, VOID)) return;
  tree->open[tree->depth++] = (open_element){node, NULL, piece->nests_as};
  tree->open_counts[piece->nests_as]++;
  tree->has_given_up |= tree->depth >= WS_HTML_MAX_DEPTH;
}

static void add_implied(nester *tree, GumboTag tag) {
  ws_html_piece piece = ws_html_implied_piece(tree->pieces, tag);
  add(tree, &piece);
}

static void close_current(nester *tree) {
  tree->open_counts[current(tree)]--;
  tree->open[--tree->depth].node->end = tree->next;
}

/* Closes the nearest open `tag`, unless `stop` or one of the `stopping` groups comes before it. */
static bool close_nearest(nester *tree, uint8_t tag, unsigned stopping, uint8_t stop) {
  if (!tree->open_counts[tag]) return false;
  size_t at = tree->depth - 1;
  for (; tree->open[at].tag != tag; at--) {
    tree->has_given_up |= !tree->steps_left--;
    if (is_in(tree->open[at].tag, stopping) || tree->open[at].tag == stop) return false;
  }
  for (; tree->depth > at + 1; close_current(tree))
    tree->has_given_up |= is_in(current(tree), FORMATTING) || current(tree) == GUMBO_TAG_FORM;
  close_current(tree);
  return true;
}

static bool close_paragraph(nester *tree) {
  return close_nearest(tree, GUMBO_TAG_P, SCOPE, GUMBO_TAG_BUTTON);
}

/* An <li> closes the one before it, and a <dd> or <dt> one of either. */
static void close_item(nester *tree, uint8_t tag, uint8_t other) {
  for (size_t at = tree->depth - 1;; at--) {
    uint8_t open = tree->open[at].tag;
    tree->has_given_up |= !tree->steps_left--;
    if (open == tag || open == other) close_nearest(tree, open, 0, GUMBO_TAG_LAST);
    if (is_in(open, SPECIAL) && open != GUMBO_TAG_ADDRESS && open != GUMBO_TAG_DIV &&
        open != GUMBO_TAG_P)
      return;
  }
}

static bool is_section(uint8_t tag) {
  return tag == GUMBO_TAG_TBODY || tag == GUMBO_TAG_THEAD || tag == GUMBO_TAG_TFOOT;
}

/* Whether the current element takes only certain children, as a table or a <select> does. */
static bool restricts_children(const nester *tree) {
  uint8_t tag = current(tree);
  return tree->open_counts[GUMBO_TAG_SELECT] || tag == GUMBO_TAG_TABLE ||
         (GROUPS[tag] & (TABLE_PART | SCOPE)) == TABLE_PART;
}

static bool belongs_in(uint8_t tag, uint8_t parent) {
  switch (tag) {
  case GUMBO_TAG_TD:
  case GUMBO_TAG_TH: return parent == GUMBO_TAG_TR;
  case GUMBO_TAG_TR: return is_section(parent);
  case GUMBO_TAG_COL: return parent == GUMBO_TAG_COLGROUP;
  case GUMBO_TAG_OPTION: return parent == GUMBO_TAG_SELECT || parent == GUMBO_TAG_OPTGROUP;
  case GUMBO_TAG_OPTGROUP: return parent == GUMBO_TAG_SELECT;
  case GUMBO_TAG_TABLE: return false;
  default: return is_in(tag, TABLE_PART) && parent == GUMBO_TAG_TABLE;
  }
}

static void start_in_body(nester *tree, const ws_html_piece *piece) {
  uint8_t tag = piece->nests_as;
  if (restricts_children(tree)) {
    if (tag == GUMBO_TAG_TR && current(tree) == GUMBO_TAG_TABLE) add_implied(tree, GUMBO_TAG_TBODY);
    tree->has_given_up |= !belongs_in(tag, current(tree));
  } else if (tag == GUMBO_TAG_HTML || tag == GUMBO_TAG_HEAD || tag == GUMBO_TAG_BODY) {
    return;
  } else {
    bool may_not_nest = tag == GUMBO_TAG_A || tag == GUMBO_TAG_NOBR || tag == GUMBO_TAG_FORM ||
                        tag == GUMBO_TAG_BUTTON;
    tree->has_given_up |= (may_not_nest && tree->open_counts[tag]) ||
                          current(tree) == GUMBO_TAG_OPTION ||
                          (tag != GUMBO_TAG_TABLE && is_in(tag, TABLE_PART | RARE));
    if (tag == GUMBO_TAG_LI) close_item(tree, tag, tag);
    if (tag == GUMBO_TAG_DD || tag == GUMBO_TAG_DT) close_item(tree, GUMBO_TAG_DD, GUMBO_TAG_DT);
    if (is_in(tag, CLOSES_P)) close_paragraph(tree);
    if (ws_html_tag_is(tag, WS_TAG_HEADING) && ws_html_tag_is(current(tree), WS_TAG_HEADING))
      close_current(tree);
  }
  if (!tree->has_given_up) add(tree, piece);
}

static void end_in_body(nester *tree, uint8_t tag) {
  if (tag == GUMBO_TAG_BODY || tag == GUMBO_TAG_HTML) {
    tree->has_given_up |= restricts_children(tree);
  } else if (tag == current(tree)) {
    close_current(tree);
  } else if (tag == GUMBO_TAG_TABLE && is_section(current(tree))) {
    close_nearest(tree, tag, 0, GUMBO_TAG_LAST);
  } else if (restricts_children(tree) || is_in(tag, TABLE_PART) || tag == GUMBO_TAG_BR ||
             ws_html_tag_is(tag, WS_TAG_HEADING)) {
    tree->has_given_up = true;
  } else if (tag == GUMBO_TAG_P) {
    if (close_paragraph(tree)) return;
    add_implied(tree, GUMBO_TAG_P);
    close_current(tree);
  } else if (is_in(tag, FORMATTING) || tag == GUMBO_TAG_FORM || tag == GUMBO_TAG_LI) {
    if (tag == GUMBO_TAG_LI && tree->open_counts[GUMBO_TAG_OL] == 0)
      close_nearest(tree, tag, SCOPE, GUMBO_TAG_UL);
    else
      tree->has_given_up |= tree->open_counts[tag] > 0;
  } else {
    bool is_block = is_in(tag, CLOSES_P) || tag == GUMBO_TAG_BUTTON;
    close_nearest(tree, tag, is_block ? SCOPE : SPECIAL, GUMBO_TAG_LAST);
  }
}

static bool is_start_of(const ws_html_piece *piece, GumboTag tag) {
  return piece->nests_as == tag && !piece->is_end_tag;
}

/* Adds the head and opens the body. Returns the first piece that is left. */
static const ws_html_piece *read_head(nester *tree) {
  const ws_html_piece *piece = tree->pieces.first, *end = tree->pieces.end;
  while (piece < end && piece->is_blank) piece++;
  if (piece < end && is_start_of(piece, GUMBO_TAG_HTML)) piece++;
  while (piece < end && piece->is_blank) piece++;
  tree->has_given_up = piece < end && piece->is_end_tag;
  if (piece < end && is_start_of(piece, GUMBO_TAG_HEAD))
    add(tree, piece++);
  else
    add_implied(tree, GUMBO_TAG_HEAD);
  for (; piece < end; piece++) {
    bool in_raw_text = tree->depth > 2, in_head = tree->depth > 1;
    if (piece->is_end_tag && in_head && piece->nests_as == current(tree))
      close_current(tree);
    else if (piece->is_end_tag && is_in(piece->nests_as, IN_HEAD))
      continue;
    else if (in_raw_text || piece->is_blank || (in_head && is_in(piece->nests_as, IN_HEAD)))
      add(tree, piece);
    else
      break;
  }
  while (tree->depth > 1) close_current(tree);
  add_implied(tree, GUMBO_TAG_BODY);
  tree->has_given_up |=
      piece < end && (piece->is_end_tag || is_in(piece->nests_as, IN_HEAD) ||
                      piece->nests_as == GUMBO_TAG_HTML || piece->nests_as == GUMBO_TAG_HEAD);
  return piece;
}

size_t ws_html_most_nodes(ws_html_pieces pieces) {
  size_t count = IMPLIED_ELEMENTS;
  /* "</p>" can make an empty paragraph, and a <table> can get a <tbody>. */
  for (const ws_html_piece *piece = pieces.first; piece < pieces.end; piece++)
    count += !piece->is_end_tag + (piece->tag == GUMBO_TAG_P || piece->tag == GUMBO_TAG_TR);
  return count;
}

bool ws_html_nest(ws_html_node *nodes, ws_html_pieces pieces) {
  nester tree = {
      .pieces = pieces, .next = nodes + 1, .depth = 1, .open = {{nodes, NULL, GUMBO_TAG_HTML}}};
  tree.steps_left = STEPS_PER_PIECE * (size_t)(pieces.end - pieces.first);
  ws_html_piece html = ws_html_implied_piece(pieces, GUMBO_TAG_HTML);
  *nodes = ws_html_node_of(&html, NULL, NULL);
  const ws_html_piece *piece = read_head(&tree);
  for (; piece < pieces.end && !tree.has_given_up; piece++) {
    if (piece->is_end_tag) {
      end_in_body(&tree, piece->nests_as);
    } else if (piece->tag != WS_HTML_TEXT_NODE) {
      start_in_body(&tree, piece);
    } else {
      /* Words between the rows of a table are moved in front of it. */
      tree.has_given_up |=
          !piece->is_blank && !tree.open_counts[GUMBO_TAG_SELECT] && restricts_children(&tree);
      add(&tree, piece);
    }
  }
  while (tree.depth) tree.open[--tree.depth].node->end = tree.next;
  return !tree.has_given_up;
}
