<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{{ wiki.language }}">
  <siteinfo>
    <sitename>{{ wiki.name }}</sitename>
    <base>{{ wiki.url("Main Page") }}</base>
    <generator>{{ generator }}</generator>
    <case>first-letter</case>
    <namespaces>
{% for number, name in namespaces.NAMES.items() %}
      <namespace key="{{ number }}" case="first-letter">{{ name }}</namespace>
{% endfor %}
    </namespaces>
  </siteinfo>
{% for page, title, target, source in pages %}
  <page>
    <title>{{ title }}</title>
    <ns>{{ namespaces.split(title)[0] }}</ns>
    <id>{{ page.number }}</id>
{% if target %}
    <redirect title="{{ target }}" />
{% endif %}
    <revision>
      <id>{{ facts.revision_id(page.number) }}</id>
      <timestamp>{{ wiki.timestamp(page) }}</timestamp>
      <contributor>
        <username>{{ facts.editor(page)[1] }}</username>
        <id>{{ facts.editor(page)[0] }}</id>
      </contributor>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="{{ source.encode() | length }}" xml:space="preserve">{{ source }}</text>
    </revision>
  </page>
{% endfor %}
</mediawiki>
