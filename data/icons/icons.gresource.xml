<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally/icons/scalable/apps">
    <file>io.github.sandtally.Sandtally.svg</file>
    <file>io.github.sandtally.Sandtally-symbolic.svg</file>
  </gresource>
  <gresource prefix="/io/github/sandtally/Sandtally/icons/scalable/status">
    <file>tally-better-symbolic.svg</file>
    <file>tally-worse-symbolic.svg</file>
  </gresource>
</gresources>
