<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/tests">
    <file>results.css</file>
    <file>tally-answers-view.ui</file>
    <file>tally-attempt-pane.ui</file>
    <file>tally-price-dialog.ui</file>
    <file>tally-result-grid.ui</file>
    <file>tally-results-view.ui</file>
    <file>tally-run-form.ui</file>
    <file>tally-short-list.ui</file>
    <file>tally-test-editor-files.ui</file>
    <file>tally-test-editor-row.ui</file>
    <file>tally-test-editor.ui</file>
    <file>tally-tests-overview.ui</file>
    <file>tally-tests-page.ui</file>
    <file>tally-tests-row.ui</file>
  </gresource>
</gresources>
