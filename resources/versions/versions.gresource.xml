<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/versions">
    <file>tally-alias-namer.ui</file>
    <file>tally-changes-view.ui</file>
    <file>tally-compare-dialog.ui</file>
    <file>tally-publish-group.ui</file>
    <file>tally-version-card.ui</file>
    <file>tally-versions-dialog.ui</file>
    <file>tally-versions-row.ui</file>
  </gresource>
</gresources>
