ui_sources += files(
  'tally-alias-namer.c',
  'tally-changes-view.c',
  'tally-compare-dialog.c',
  'tally-publish-group.c',
  'tally-version-card.c',
  'tally-versioning.c',
  'tally-versions-dialog.c',
  'tally-versions-row.c',
)
