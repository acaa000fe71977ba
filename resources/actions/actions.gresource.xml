<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/actions">
    <file>tally-action-groups-row.ui</file>
    <file>tally-executor-form.ui</file>
    <file>tally-form.ui</file>
    <file>tally-function-editor.ui</file>
    <file>tally-function-list.ui</file>
    <file>tally-group-editor.ui</file>
    <file>tally-progress-line.ui</file>
    <file>tally-tool-list.ui</file>
    <file>tally-try-dialog.ui</file>
    <file>tally-variable-list.ui</file>
  </gresource>
</gresources>
