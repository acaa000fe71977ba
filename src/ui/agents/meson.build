ui_sources += files(
  'tally-agent-exporting.c',
  'tally-agent-importing.c',
  'tally-document-list.c',
  'tally-documents-row.c',
  'tally-file-choice.c',
  'tally-import-dialog.c',
  'tally-import-review.c',
  'tally-job.c',
  'tally-own-files-row.c',
  'tally-shelving.c',
)
