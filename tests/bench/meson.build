executable('bench-preview', 'preview.c', dependencies: ui_dep, build_by_default: false)
executable('bench-interpreter', 'interpreter.c', dependencies: library_dep, build_by_default: false)
executable('bench-empty-window', 'empty-window.c',
  dependencies: versioned['libadwaita-1'],
  build_by_default: false,
)
shared_module('bench-window-probe', 'window-probe.c',
  include_directories: top_include,
  dependencies: versioned['gtk4'],
  build_by_default: false,
)
executable('bench-check', 'check.c', dependencies: library_dep, build_by_default: false)
executable('bench-knowledge', 'knowledge.c', dependencies: library_dep, build_by_default: false)
