library_sources += files(
  'tally-background.c',
  'tally-files.c',
  'tally-full-disk.c',
  'tally-installation.c',
  'tally-json.c',
  'tally-keyring.c',
  'tally-legible.c',
  'tally-sync.c',
  'tally-text.c',
  'tally-watch.c',
)
