<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/sandtally/Sandtally">
    <file>agents/starters/data-checker.json</file>
    <file>agents/starters/survey-analyst.json</file>
    <file>agents/starters/uriage-report.json</file>
    <file>export/page.css</file>
    <file>export/unpack.py</file>
    <file>prompts/agent.txt</file>
    <file>prompts/calls-fenced.txt</file>
    <file>prompts/calls-native.txt</file>
    <file>prompts/functions-and-code.txt</file>
    <file>prompts/functions.txt</file>
    <file>prompts/knowledge-base.txt</file>
    <file>prompts/may-ask.txt</file>
    <file>prompts/never-ask.txt</file>
    <file>prompts/no-code.txt</file>
    <file>prompts/tools-fenced.txt</file>
    <file>samples/air-quality.csv</file>
  </gresource>
</gresources>
