<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="de">
  <siteinfo>
    <sitename>Himmelwiki</sitename>
    <dbname>himmelwiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="1" case="first-letter">Diskussion</namespace>
      <namespace key="6" case="first-letter">Datei</namespace>
      <namespace key="14" case="first-letter">Kategorie</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Sonne</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">Die '''Sonne''' ist der [[Stern]], um den die [[Erde]] kreist.</text>
    </revision>
  </page>
  <page>
    <title>Erde</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">Die '''Erde''' kreist um die [[Sonne]], und der [[Mond]] um sie.</text>
    </revision>
  </page>
  <page>
    <title>Mond</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">Der '''Mond''' begleitet die [[Erde]].</text>
    </revision>
  </page>
  <page>
    <title>Mars</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">Der '''Mars''' ist weiter von der [[Sonne]] entfernt als die [[Erde]].</text>
    </revision>
  </page>
</mediawiki>
