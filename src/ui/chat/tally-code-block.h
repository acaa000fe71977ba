#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

/* Code or output under a title, with a Copy button. */
#define TALLY_TYPE_CODE_BLOCK (tally_code_block_get_type ())
G_DECLARE_FINAL_TYPE (TallyCodeBlock, tally_code_block, TALLY, CODE_BLOCK, GtkBox)

/* `language` is a name or file extension to highlight by, or NULL. */
TallyCodeBlock *tally_code_block_new (const char *title, const char *language, const char *text);

void tally_code_block_set_text (TallyCodeBlock *self, const char *text);

/* What Copy gives, where that is not the text shown. */
void tally_code_block_set_original (TallyCodeBlock *self, const char *original);

/* Selects a line of the text as it was given, from 1, and takes the keyboard there. */
void tally_code_block_select_line (TallyCodeBlock *self, guint line);

/* For prose; code and columns of figures scroll sideways instead. */
void tally_code_block_wrap_lines (TallyCodeBlock *self);

/* Its scroll bar then stays in view, so that nobody overlooks the rest. */
void tally_code_block_limit_height (TallyCodeBlock *self, int height_px);

/* For the code of the call at `position` in the open chat. */
void tally_code_block_add_edit_button (TallyCodeBlock *self, guint position);

/* Highlights any buffer as a block does its own, in light and dark. */
void tally_style_code (GtkSourceBuffer *buffer, const char *language);
