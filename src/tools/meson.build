library_sources += files(
  'tally-chart-findings.c',
  'tally-chart-formats.c',
  'tally-code-interpreter.c',
  'tally-consent.c',
  'tally-past-steps.c',
  'tally-python-host.c',
  'tally-python-outputs.c',
  'tally-python-result.c',
  'tally-python-step.c',
  'tally-rebuild.c',
  'tally-replacing.c',
  'tally-tool.c',
)
