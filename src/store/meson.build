library_sources += files(
  'tally-assets.c',
  'tally-database.c',
  'tally-disk-usage.c',
  'tally-history.c',
  'tally-search.c',
  'tally-store-analyses.c',
  'tally-store-branches.c',
  'tally-store-deleting.c',
  'tally-store-versions.c',
  'tally-store.c',
  'tally-sweep.c',
)
