<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/agents">
    <file>tally-import-dialog.ui</file>
    <file>tally-own-files-row.ui</file>
  </gresource>
</gresources>
