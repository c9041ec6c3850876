<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Skywiki</sitename>
    <dbname>skywiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="1" case="first-letter">Talk</namespace>
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Mercury</title>
    <ns>0</ns>
    <id>63</id>
    <revision>
      <id>163</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mercury''' may mean:
* [[Mercury (planet)]], the planet nearest to the Sun
* [[Mercury (element)]], a liquid metal
{{Disambiguation}}</text>
    </revision>
  </page>
  <page>
    <title>Apollo</title>
    <ns>0</ns>
    <id>64</id>
    <revision>
      <id>164</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Apollo''' may mean:
* [[Apollo 11]], the first landing on the Moon
* [[1862 Apollo]], an asteroid
{{Disambiguation}}

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Mariner 10</title>
    <ns>0</ns>
    <id>65</id>
    <revision>
      <id>165</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mariner 10''' flew past [[Venus]] and [[Mercury]] in 1974.

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Galilean moons</title>
    <ns>0</ns>
    <id>66</id>
    <revision>
      <id>166</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Galilean moons''' of [[Jupiter]] are [[Io]], [[Europa]], [[Ganymede]] and [[Callisto]].

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Jupiter IV</title>
    <ns>0</ns>
    <id>67</id>
    <redirect title="Callisto" />
    <revision>
      <id>167</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Callisto]]</text>
    </revision>
  </page>
</mediawiki>
