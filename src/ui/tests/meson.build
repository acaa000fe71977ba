ui_sources += files(
  'tally-test-editor-files.c',
  'tally-test-editor-row.c',
  'tally-test-editor.c',
  'tally-test-saving.c',
)
