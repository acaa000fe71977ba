test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.project_source_root(),
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

# Each folder lists its programs in `programs`, and any files that they share in `support`.
foreach folder : ['base', 'core', 'table', 'sandbox', 'net', 'model', 'tools', 'store', 'export', 'run', 'ui']
  support = []
  subdir(folder)
  foreach program : programs
    test(program,
      executable('test-' + program, folder / 'test-' + program + '.c', support, 'scratch.c',
        dependencies: folder == 'ui' ? ui_dep : library_dep,
        build_by_default: false,
      ),
      suite: folder,
      env: test_env,
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
endforeach
