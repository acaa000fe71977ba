<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/tests">
    <file>tally-test-editor-files.ui</file>
    <file>tally-test-editor-row.ui</file>
    <file>tally-test-editor.ui</file>
  </gresource>
</gresources>
