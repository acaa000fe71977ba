<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/agents">
    <file>tally-document-list.ui</file>
    <file>tally-documents-row.ui</file>
    <file>tally-import-dialog.ui</file>
    <file>tally-own-files-row.ui</file>
  </gresource>
</gresources>
