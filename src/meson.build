includes = [top_include, include_directories('.')]

# Everything but the window. It has no GTK dependency, so a stray include fails to build.
library_sources = []
foreach folder : ['base', 'core', 'table', 'sandbox', 'net', 'model', 'tools', 'store', 'export', 'run', 'cli']
  subdir(folder)
endforeach

library_dep = declare_dependency(
  link_with: static_library('tally', library_sources,
    include_directories: includes,
    dependencies: library_deps,
    c_pch: 'base/pch/library.h',
  ),
  # Resources register themselves from constructors, which nothing else refers to.
  link_whole: static_library('tally-resources', resources, dependencies: library_deps),
  include_directories: includes,
  dependencies: library_deps,
)

ui_sources = []
subdir('ui')

ui_dep = declare_dependency(
  link_with: static_library('tally-ui', ui_sources,
    dependencies: [library_dep, ui_deps],
    c_pch: 'ui/pch/ui.h',
  ),
  dependencies: [library_dep, ui_deps],
)

sandtally = executable('sandtally', 'main.c', compiled_schemas, dependencies: ui_dep, install: true)
