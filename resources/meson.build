resources = [
  icon_resources,
  gnome.compile_resources('library-resources', 'library.gresource.xml',
    source_dir: ['.', '../data'],
    c_name: 'tally_library',
  ),
  gnome.compile_resources('worker-resources', 'worker.gresource.xml',
    source_dir: ['.', '../src/sandbox'],
    c_name: 'tally_worker',
  ),
]

foreach part : ['actions', 'agents', 'chat', 'preview', 'tests', 'versions', 'window']
  resources += gnome.compile_resources(part + '-resources', part / part + '.gresource.xml',
    source_dir: part,
    c_name: 'tally_' + part,
  )
endforeach
