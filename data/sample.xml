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
    <title>Solar System</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Solar System''' is the [[Sun]] and all that its [[gravity]] holds: eight [[planet]]s, their [[Natural satellite|moons]], the [[dwarf planet]]s, and countless [[asteroid]]s and [[comet]]s. It lies in the [[Milky Way]].
[[File:Planets in a row.png|thumb|The planets to scale, from [[Mercury (planet)|Mercury]] to [[Neptune]]]]
We live on [[Earth]].

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Sun</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Sun''' is the [[star]] at the centre of the [[Solar System]]. It is mostly [[hydrogen]] and [[helium]], and shines by [[nuclear fusion]]. Its [[light]] reaches [[Earth]] in about eight minutes. Every [[planet]] goes round it. Dark patches on it are called [[sunspot]]s.

[[Category:Stars]]</text>
    </revision>
  </page>
  <page>
    <title>Star</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''star''' is a ball of hot gas, held together by [[gravity]], that gives off [[light]]. The nearest is the [[Sun]]; the next is [[Proxima Centauri]]. Stars gather in [[Galaxy|galaxies]].

[[Category:Stars]]</text>
    </revision>
  </page>
  <page>
    <title>Planet</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''planet''' is a large round body in [[orbit]] around a [[star]]. The [[Sun]] has eight: [[Mercury (planet)|Mercury]], [[Venus]], [[Earth]], [[Mars]], [[Jupiter]], [[Saturn]], [[Uranus]] and [[Neptune]]. &lt;!-- Do not add [[Pluto]]: see the talk page. --&gt;

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Mercury (planet)</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mercury''' is the smallest [[planet]] and the closest to the [[Sun]]. Like the [[Moon]] it is covered in [[Impact crater|craters]] and has almost no [[atmosphere]]. The first probe to visit it was Mariner 10.

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Venus</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Venus''' is the second [[planet]] from the [[Sun]] and nearly the size of [[Earth]]. Its thick [[atmosphere]] traps heat through the [[greenhouse effect]].

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Earth</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Earth''' is the third [[planet]] from the [[Sun]]. It has oceans of [[water]], an [[atmosphere]] that we can breathe, and one [[Moon]].
[[File:Earthrise.jpg|thumb|Earth above the horizon of [[the Moon]]]]
It is the only place in the [[Solar System]] known to have [[life]].

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Mars</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mars''' is the fourth [[planet]] from the [[Sun]]. It is colder than [[Earth]], and its [[water]] is mostly ice. It is named after [[Mars (god)|the god of war]].
== Moons ==
Its two moons are [[Phobos]] and [[Deimos]].

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Jupiter</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>109</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Jupiter''' is the largest [[planet]] of the [[Sun]], a [[gas giant]] of [[hydrogen]] and [[helium]]. Its [[Great Red Spot]] is a storm wider than [[Earth]].
== Moons ==
[[Galileo Galilei]] found [[Io]], [[Europa]], [[Ganymede]] and [[Callisto]] in 1610.

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Saturn</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Saturn''' is the sixth [[planet]] from the [[Sun]]. Like [[Jupiter]] it is a [[gas giant]]. Its [[Planetary ring|rings]] are mostly frozen [[water]], and its largest moon is [[Titan]].

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Uranus</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>111</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Uranus''' is the seventh [[planet]] from the [[Sun]], an [[ice giant]] that spins on its side. [[William Herschel]] found it with a [[telescope]] in 1781. It has been visited only by Voyager 2.

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Neptune</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>112</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Neptune''' is the farthest [[planet]] from the [[Sun]]. It was predicted from the pull of its [[gravity]] on [[Uranus]]. Its largest moon is [[Triton]].

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Moon</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>113</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Moon''' is the [[natural satellite]] of [[Earth]]. It shines by the light of the [[Sun]], raises the [[tide]]s, and sometimes causes an [[eclipse]]. [[Apollo 11]] landed on it.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Natural satellite</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>114</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''natural satellite''', or moon, is a body in [[orbit]] around a [[planet]] or [[dwarf planet]]. The best known is the [[Moon]]; see also [[Jupiter#Moons|the moons of Jupiter]] and [[:Category:Moons]].

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Phobos</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>115</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Phobos''' is the larger moon of [[Mars]]. It looks like an [[asteroid]], and its [[orbit]] is slowly shrinking.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Io</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>116</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Io''' is a moon of [[Jupiter]]. [[Tide]]s heat it so much that it has hundreds of active [[volcano]]es.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Europa</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>117</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Europa''' is one of the Galilean moons of [[Jupiter]], a little smaller than our [[Moon]]. An ocean of [[water]] probably lies under its ice.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Ganymede</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>118</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Ganymede''', a moon of [[Jupiter]], is the largest [[natural satellite]] in the [[Solar System]]. It is wider than [[Mercury (planet)|Mercury]].

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Titan</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>119</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Titan''' is the largest moon of [[Saturn]]. Its [[atmosphere]] is denser than that of [[Earth]]. A probe carried by [[Cassini–Huygens]] landed there in 2005.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Triton</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>120</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Triton''' circles [[Neptune]] backwards, so it was probably captured from the [[Kuiper belt]]. It was photographed by Voyager 2 in 1989.

[[Category:Moons]]</text>
    </revision>
  </page>
  <page>
    <title>Dwarf planet</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>121</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''dwarf planet''' is round and goes round the [[Sun]], but unlike a [[planet]] has not cleared its [[orbit]]. [[Pluto]], [[Ceres]] and [[Eris]] are examples.

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Pluto</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>122</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Pluto''' is a [[dwarf planet]] in the [[Kuiper belt]]. It was counted as the ninth [[planet]] of the [[Sun]] until 2006.&lt;ref&gt;The [[International Astronomical Union]] voted on it in Prague.&lt;/ref&gt;

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Ceres</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>123</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Ceres''' is a [[dwarf planet]], and the largest body in the [[asteroid belt]].

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Asteroid</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <id>124</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''asteroid''' is a small rocky body that goes round the [[Sun]]. Most are in the [[asteroid belt]]. One that hits [[Earth]] may leave an [[impact crater]].

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Asteroid belt</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <id>125</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''asteroid belt''' lies between [[Mars]] and [[Jupiter]]. Its [[asteroid]]s together have less mass than the [[Moon]].

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Comet</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <id>126</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''comet''' is a lump of ice and dust that grows a tail near the [[Sun]]. Comets come from the [[Kuiper belt]] and the [[Oort cloud]]. The best known is [[Halley's Comet]].

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Halley's Comet</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <id>127</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Halley's Comet''' is a [[comet]] that returns to the [[Sun]] about every 76 years. It was last seen from [[Earth]] in 1986.

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Kuiper belt</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <id>128</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Kuiper belt''' is a ring of icy bodies in the outer [[Solar System]], beyond [[Neptune]]. [[Pluto]] is one of them.

[[Category:Small bodies]]</text>
    </revision>
  </page>
  <page>
    <title>Gas giant</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <id>129</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''gas giant''' is a [[planet]] made mostly of [[hydrogen]] and [[helium]], as [[Jupiter]] and [[Saturn]] are.

[[Category:Planets]]</text>
    </revision>
  </page>
  <page>
    <title>Orbit</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <id>130</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''orbit''' is the path on which [[gravity]] keeps one body going round another, as [[Earth]] goes round the [[Sun]]. [[Johannes Kepler]] showed that it is an [[ellipse]].

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Gravity</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <id>131</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Gravity''' is the pull between masses. It keeps the [[Moon]] near [[Earth]], and each [[planet]] near the [[Sun]]. [[Isaac Newton]] wrote its law as &lt;math&gt;F = G m_1 m_2 / r^2&lt;/math&gt;.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Light</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <id>132</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Light''' travels about 300,000&amp;nbsp;km a second. Nearly all the light on [[Earth]] comes from the [[Sun]]. A [[telescope]] gathers it.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Hydrogen</title>
    <ns>0</ns>
    <id>33</id>
    <revision>
      <id>133</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Hydrogen''' is the lightest element. It fuels the [[Sun]] and most other [[star]]s, and is part of [[water]].</text>
    </revision>
  </page>
  <page>
    <title>Helium</title>
    <ns>0</ns>
    <id>34</id>
    <revision>
      <id>134</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Helium''' is made from [[hydrogen]] in [[star]]s. It was found in the light of the [[Sun]] before it was found on [[Earth]], and is named after the Greek [[Ήλιος]].</text>
    </revision>
  </page>
  <page>
    <title>Nuclear fusion</title>
    <ns>0</ns>
    <id>35</id>
    <revision>
      <id>135</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Nuclear fusion''' joins light atoms into heavier ones. The [[Sun]] fuses [[hydrogen]] into [[helium]].

[[Category:Stars]]</text>
    </revision>
  </page>
  <page>
    <title>Water</title>
    <ns>0</ns>
    <id>36</id>
    <revision>
      <id>136</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Water''' is a compound of [[hydrogen]] and [[oxygen]]. It covers most of [[Earth]], and as ice makes up much of a [[comet]].</text>
    </revision>
  </page>
  <page>
    <title>Atmosphere</title>
    <ns>0</ns>
    <id>37</id>
    <revision>
      <id>137</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''atmosphere''' is the gas that [[gravity]] holds around a [[planet]]. That of [[Earth]] is mostly [[nitrogen]].</text>
    </revision>
  </page>
  <page>
    <title>Eclipse</title>
    <ns>0</ns>
    <id>38</id>
    <revision>
      <id>138</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">In a solar '''eclipse''' the [[Moon]] hides the [[Sun]]. In a lunar one it passes through the shadow of [[Earth]].

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Tide</title>
    <ns>0</ns>
    <id>39</id>
    <revision>
      <id>139</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Tides''' are the rise and fall of the seas of [[Earth]] under the [[gravity]] of the [[Moon]] and the [[Sun]].</text>
    </revision>
  </page>
  <page>
    <title>Impact crater</title>
    <ns>0</ns>
    <id>40</id>
    <revision>
      <id>140</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''impact crater''' is the hollow left where an [[asteroid]] or [[comet]] has struck. The [[Moon]] has many.</text>
    </revision>
  </page>
  <page>
    <title>Milky Way</title>
    <ns>0</ns>
    <id>41</id>
    <revision>
      <id>141</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Milky Way''' is the [[galaxy]] that holds the [[Sun]] and at least a hundred billion other [[star]]s.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Galaxy</title>
    <ns>0</ns>
    <id>42</id>
    <revision>
      <id>142</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''galaxy''' is a system of [[star]]s, gas and [[dark matter]] bound by [[gravity]]. Ours is the [[Milky Way]]. Thousands more were found by the Hubble Space Telescope.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Telescope</title>
    <ns>0</ns>
    <id>43</id>
    <revision>
      <id>143</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''telescope''' gathers [[light]] to show distant things. [[Galileo]] was among the first to point one at the [[Moon]].

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Galileo Galilei</title>
    <ns>0</ns>
    <id>44</id>
    <revision>
      <id>144</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Galileo Galilei''' (1564–1642) saw [[Jupiter#Moons|four moons of Jupiter]] and the phases of [[Venus]] through his [[telescope]], and argued that [[Earth]] goes round the [[Sun]]. [[it:Galileo Galilei]]

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Isaac Newton</title>
    <ns>0</ns>
    <id>45</id>
    <revision>
      <id>145</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Isaac Newton''' showed that one law of [[gravity]] explains both a falling stone and the [[orbit]] of the [[Moon]]. He also built a reflecting [[telescope]].

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Apollo 11</title>
    <ns>0</ns>
    <id>46</id>
    <revision>
      <id>146</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Apollo 11''' took people from [[Earth]] to the [[Moon]] in July 1969, a year after the film ''[[2001: A Space Odyssey]]'' had imagined a base there. A [[Saturn V]] launched it, and [[Neil Armstrong]] led its crew.

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Voyager 2</title>
    <ns>0</ns>
    <id>47</id>
    <revision>
      <id>147</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Voyager 2''' flew past [[Jupiter]], [[Saturn]], [[Uranus]] and [[Neptune]], and is now on its way out of the [[Solar_System]].

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>Cassini–Huygens</title>
    <ns>0</ns>
    <id>48</id>
    <revision>
      <id>148</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Cassini–Huygens''' was in [[orbit]] around [[Saturn]] from 2004 to 2017, and dropped a probe on [[Titan]].

[[Category:Exploration]]</text>
    </revision>
  </page>
  <page>
    <title>2001: A Space Odyssey</title>
    <ns>0</ns>
    <id>49</id>
    <revision>
      <id>149</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''''2001: A Space Odyssey''''' is a film of 1968 about a find on the [[Moon]] and a voyage to [[Jupiter]].</text>
    </revision>
  </page>
  <page>
    <title>The Moon</title>
    <ns>0</ns>
    <id>50</id>
    <redirect title="Moon" />
    <revision>
      <id>150</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Moon]]</text>
    </revision>
  </page>
  <page>
    <title>Luna</title>
    <ns>0</ns>
    <id>51</id>
    <redirect title="The Moon" />
    <revision>
      <id>151</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[The Moon]]</text>
    </revision>
  </page>
  <page>
    <title>Sol</title>
    <ns>0</ns>
    <id>52</id>
    <redirect title="Sun" />
    <revision>
      <id>152</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Sun]]</text>
    </revision>
  </page>
  <page>
    <title>Ήλιος</title>
    <ns>0</ns>
    <id>53</id>
    <redirect title="Sun" />
    <revision>
      <id>153</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Sun]]</text>
    </revision>
  </page>
  <page>
    <title>Galileo</title>
    <ns>0</ns>
    <id>54</id>
    <redirect title="Galileo Galilei" />
    <revision>
      <id>154</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Galileo Galilei]]</text>
    </revision>
  </page>
  <page>
    <title>Red Planet</title>
    <ns>0</ns>
    <id>55</id>
    <redirect title="Mars" />
    <revision>
      <id>155</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Mars]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Astronomy</title>
    <ns>14</ns>
    <id>56</id>
    <revision>
      <id>156</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">Pages about the sky and its laws. Start at [[Solar System]].</text>
    </revision>
  </page>
  <page>
    <title>Category:Planets</title>
    <ns>14</ns>
    <id>57</id>
    <revision>
      <id>157</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The [[planet]]s of the [[Sun]].

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Moons</title>
    <ns>14</ns>
    <id>58</id>
    <revision>
      <id>158</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The [[natural satellite]]s of the [[planet]]s.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Stars</title>
    <ns>14</ns>
    <id>59</id>
    <revision>
      <id>159</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The [[Sun]] and the other [[star]]s.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Small bodies</title>
    <ns>14</ns>
    <id>60</id>
    <revision>
      <id>160</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">[[Dwarf planet]]s, [[asteroid]]s and [[comet]]s.

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Exploration</title>
    <ns>14</ns>
    <id>61</id>
    <revision>
      <id>161</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">How we came to know the [[Solar System]].

[[Category:Astronomy]]</text>
    </revision>
  </page>
  <page>
    <title>Talk:Planet</title>
    <ns>1</ns>
    <id>62</id>
    <revision>
      <id>162</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">[[Pluto]] is listed under [[dwarf planet]]. To name a page without linking to it, write &lt;nowiki&gt;[[Like this]]&lt;/nowiki&gt;.</text>
    </revision>
  </page>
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
* [[Mercury (god)]], the messenger of the Roman gods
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
* [[Apollo (god)]], the Greek god of music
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
  <page>
    <title>Ellipse</title>
    <ns>0</ns>
    <id>68</id>
    <revision>
      <id>168</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''ellipse''' is a closed curve like a stretched circle. Each planet goes round the Sun on one, and so does a comet that returns.</text>
    </revision>
  </page>
  <page>
    <title>Roman mythology</title>
    <ns>0</ns>
    <id>69</id>
    <revision>
      <id>169</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Roman mythology''' is the body of stories that [[Ancient Rome]] told of its gods. Their king was [[Jupiter (god)|Jupiter]], and [[Mars (god)|Mars]], [[Venus (goddess)|Venus]], [[Mercury (god)|Mercury]] and [[Neptune (god)|Neptune]] were among the others. Much of it came from [[Greek mythology]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Greek mythology</title>
    <ns>0</ns>
    <id>70</id>
    <revision>
      <id>170</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Greek mythology''' tells of [[Zeus]] and the other gods of [[Mount Olympus]], such as [[Apollo (god)|Apollo]] and [[Artemis]]. Its oldest poems are those of [[Homer]]. [[Roman mythology]] took over many of its stories.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Ancient Rome</title>
    <ns>0</ns>
    <id>71</id>
    <revision>
      <id>171</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Ancient Rome''' grew from a town into an empire. In [[Roman mythology]], its founder was a son of [[Mars (god)|Mars]], and its greatest temple was that of [[Jupiter (god)|Jupiter]]. Its people spoke [[Latin]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Jupiter (god)</title>
    <ns>0</ns>
    <id>72</id>
    <revision>
      <id>172</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Jupiter''' was the god of the sky in [[Roman mythology]], and the chief god of [[Ancient Rome]]. He was a son of [[Saturn (god)|Saturn]] and a brother of [[Neptune (god)|Neptune]]. The Greeks called him [[Zeus]]. The largest planet, [[Jupiter]], has his name.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Mars (god)</title>
    <ns>0</ns>
    <id>73</id>
    <revision>
      <id>173</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mars''' was the god of war in [[Roman mythology]]. He loved [[Venus (goddess)|Venus]], and in [[Ancient Rome]] only [[Jupiter (god)|Jupiter]] stood higher. The [[Red Planet]] has his name.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Venus (goddess)</title>
    <ns>0</ns>
    <id>74</id>
    <revision>
      <id>174</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Venus''' was the goddess of love in [[Roman mythology]], and the lover of [[Mars (god)|Mars]]. In [[Greek mythology]] she is Aphrodite. The poets of [[Ancient Rome]] made her an ancestor of their people.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Mercury (god)</title>
    <ns>0</ns>
    <id>75</id>
    <revision>
      <id>175</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mercury''' was the god of trade in [[Roman mythology]]. He was a son of [[Jupiter (god)|Jupiter]], and carried his messages. In [[Greek mythology]] he is Hermes. A planet and a metal have his name.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Saturn (god)</title>
    <ns>0</ns>
    <id>76</id>
    <revision>
      <id>176</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Saturn''' was the god of sowing in [[Roman mythology]], and the father of [[Jupiter (god)|Jupiter]] and [[Neptune (god)|Neptune]]. [[Ancient Rome]] held his feast in December.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Neptune (god)</title>
    <ns>0</ns>
    <id>77</id>
    <revision>
      <id>177</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Neptune''' was the god of the sea and of fresh water in [[Roman mythology]], and a son of [[Saturn (god)|Saturn]]. In [[Greek mythology]] he is Poseidon, a brother of [[Zeus]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Zeus</title>
    <ns>0</ns>
    <id>78</id>
    <revision>
      <id>178</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Zeus''' is the king of the gods in [[Greek mythology]]. He rules from [[Mount Olympus]], and is the father of [[Apollo (god)|Apollo]] and [[Artemis]]. In Ancient Rome he was [[Jupiter (god)|Jupiter]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Apollo (god)</title>
    <ns>0</ns>
    <id>79</id>
    <revision>
      <id>179</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Apollo''' is the god of music and of light in [[Greek mythology]], a son of [[Zeus]] and the twin of [[Artemis]]. In [[Homer]], his arrows bring a plague. [[Roman mythology]] kept his name.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Artemis</title>
    <ns>0</ns>
    <id>80</id>
    <revision>
      <id>180</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Artemis''' is the goddess of the hunt in [[Greek mythology]], a daughter of [[Zeus]] and the twin of [[Apollo (god)|Apollo]]. Later poets made her a goddess of the [[Moon]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Mount Olympus</title>
    <ns>0</ns>
    <id>81</id>
    <revision>
      <id>181</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mount Olympus''' is the highest mountain of Greece. In [[Greek mythology]] it is the home of [[Zeus]] and his family, as [[Homer]] tells.

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Homer</title>
    <ns>0</ns>
    <id>82</id>
    <revision>
      <id>182</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Homer''' is the name given to the poet of the ''Iliad'' and the ''Odyssey''. They are the oldest sources of [[Greek mythology]], in which [[Zeus]] and [[Apollo (god)|Apollo]] watch the war from [[Mount Olympus]].

[[Category:Mythology]]</text>
    </revision>
  </page>
  <page>
    <title>Chemical element</title>
    <ns>0</ns>
    <id>83</id>
    <revision>
      <id>183</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''chemical element''' is a substance whose [[atom]]s all have the same number of [[proton]]s. The [[periodic table]] lists them, from [[hydrogen]] by way of [[carbon]], [[nitrogen]] and [[oxygen]] to [[iron]] and beyond. Most are [[metal]]s.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Atom</title>
    <ns>0</ns>
    <id>84</id>
    <revision>
      <id>184</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''atom''' is the smallest piece of a [[chemical element]]. It has [[proton]]s at its centre and [[electron]]s around them. Atoms join into [[molecule]]s.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Proton</title>
    <ns>0</ns>
    <id>85</id>
    <revision>
      <id>185</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''proton''' is a particle with a positive charge at the centre of an [[atom]]. One proton and one [[electron]] make [[hydrogen]]. Their number tells the [[chemical element]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Electron</title>
    <ns>0</ns>
    <id>86</id>
    <revision>
      <id>186</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''electron''' is a light particle with a negative charge. An [[atom]] has one for each [[proton]]. Electrons hold a [[molecule]] together, and move freely in a [[metal]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Molecule</title>
    <ns>0</ns>
    <id>87</id>
    <revision>
      <id>187</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''molecule''' is a group of [[atom]]s that share [[electron]]s. One of [[water]] has two of hydrogen and one of [[oxygen]], and one of [[carbon dioxide]] has one of [[carbon]] and two of oxygen.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Periodic table</title>
    <ns>0</ns>
    <id>88</id>
    <revision>
      <id>188</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''periodic table''' orders the [[chemical element]]s by their number of [[proton]]s. Those in one column have as many outer [[electron]]s, and behave alike. The [[metal]]s are on its left, and helium is at its top right.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Oxygen</title>
    <ns>0</ns>
    <id>89</id>
    <revision>
      <id>189</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Oxygen''' is the eighth [[chemical element]] of the [[periodic table]]. Its [[molecule]] has two [[atom]]s, and is a fifth of the air. It rusts [[iron]], and burns [[carbon]] to [[carbon dioxide]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Nitrogen</title>
    <ns>0</ns>
    <id>90</id>
    <revision>
      <id>190</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Nitrogen''' is the [[chemical element]] between [[carbon]] and [[oxygen]] in the [[periodic table]]. Its [[molecule]]s are most of the atmosphere of Earth.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Carbon</title>
    <ns>0</ns>
    <id>91</id>
    <revision>
      <id>191</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Carbon''' is the [[chemical element]] of coal and diamond. Its [[atom]]s form long [[molecule]]s with hydrogen, [[oxygen]] and [[nitrogen]]. A little of it turns [[iron]] into steel.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Carbon dioxide</title>
    <ns>0</ns>
    <id>92</id>
    <revision>
      <id>192</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Carbon dioxide''' is a gas whose [[molecule]] has one [[atom]] of [[carbon]] and two of [[oxygen]]. It is most of the thin air of Mars, and of the thick air of [[Venus]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Iron</title>
    <ns>0</ns>
    <id>93</id>
    <revision>
      <id>193</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Iron''' is a [[metal]], and by mass the commonest [[chemical element]] of Earth. With [[carbon]] it makes steel, and with [[oxygen]] and water it makes rust.

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Metal</title>
    <ns>0</ns>
    <id>94</id>
    <revision>
      <id>194</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''metal''' is a [[chemical element]] whose [[atom]]s give up their outer [[electron]]s, so that it conducts heat and reflects light. [[Iron]] is one, and so is the liquid [[Mercury (element)|mercury]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Mercury (element)</title>
    <ns>0</ns>
    <id>95</id>
    <revision>
      <id>195</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Mercury''' is a [[chemical element]], and the only [[metal]] that is liquid in a cool room. Its [[atom]] has 80 [[proton]]s. It is named after [[Mercury (god)|a Roman god]].

[[Category:Chemistry]]</text>
    </revision>
  </page>
  <page>
    <title>Rocket</title>
    <ns>0</ns>
    <id>96</id>
    <revision>
      <id>196</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''rocket''' moves by throwing out hot gas, and carries its own oxygen to burn its fuel. It can lift a [[spacecraft]] into [[orbit]]. One launched [[Sputnik 1]], and the [[Saturn V]] took [[astronaut]]s to the Moon.

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Spacecraft</title>
    <ns>0</ns>
    <id>97</id>
    <revision>
      <id>197</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">A '''spacecraft''' is a vehicle that a [[rocket]] sends beyond the atmosphere. Some carry [[astronaut]]s, as [[Apollo 11]] did. Others carry only instruments, as [[Sputnik 1]] and [[Cassini–Huygens]] did.

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Astronaut</title>
    <ns>0</ns>
    <id>98</id>
    <revision>
      <id>198</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">An '''astronaut''' is trained to travel in a [[spacecraft]]. The first was [[Yuri Gagarin]], and the first on the Moon was [[Neil Armstrong]] of [[NASA]]. Today some live on the [[International Space Station]].

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>NASA</title>
    <ns>0</ns>
    <id>99</id>
    <revision>
      <id>199</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''NASA''' is the space agency of the United States. It was founded in the [[space race]], a year after [[Sputnik 1]]. It sent [[astronaut]]s up on the [[Saturn V]], and helps to run the [[International Space Station]].

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Saturn V</title>
    <ns>0</ns>
    <id>100</id>
    <revision>
      <id>200</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Saturn V''' was a [[rocket]] of three stages, which [[NASA]] had built to win the [[space race]]. It launched [[Apollo 11]] and every other [[spacecraft]] that took [[astronaut]]s to the Moon.

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Sputnik 1</title>
    <ns>0</ns>
    <id>101</id>
    <revision>
      <id>201</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Sputnik 1''' was the first [[spacecraft]] to go round Earth. A Soviet [[rocket]] launched it in 1957, which began the [[space race]] and led to the founding of [[NASA]].

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Yuri Gagarin</title>
    <ns>0</ns>
    <id>102</id>
    <revision>
      <id>202</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Yuri Gagarin''' was the first [[astronaut]]. In 1961 a Soviet [[rocket]] sent his [[spacecraft]] once round Earth. After [[Sputnik 1]], that was another Soviet lead in the [[space race]].

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Neil Armstrong</title>
    <ns>0</ns>
    <id>103</id>
    <revision>
      <id>203</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">'''Neil Armstrong''' was an [[astronaut]] of [[NASA]]. He led [[Apollo 11]], and his step onto the [[Moon]] settled the [[space race]], eight years after the flight of [[Yuri Gagarin]].

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>International Space Station</title>
    <ns>0</ns>
    <id>104</id>
    <revision>
      <id>204</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''International Space Station''' is the largest [[spacecraft]] yet built. [[Rocket]]s lifted it in pieces for [[NASA]] and four other agencies, and [[astronaut]]s have lived on it since 2000.

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Hubble Space Telescope</title>
    <ns>0</ns>
    <id>105</id>
    <revision>
      <id>205</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The '''Hubble Space Telescope''' is a [[telescope]] that [[NASA]] put into orbit in 1990. [[Astronaut]]s visited the [[spacecraft]] five times to mend it.

[[Category:Spaceflight]]</text>
    </revision>
  </page>
  <page>
    <title>Space Race</title>
    <ns>0</ns>
    <id>106</id>
    <redirect title="Space race" />
    <revision>
      <id>206</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">#REDIRECT [[Space race]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Mythology</title>
    <ns>14</ns>
    <id>107</id>
    <revision>
      <id>207</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The gods of [[Greek mythology]] and [[Roman mythology]].</text>
    </revision>
  </page>
  <page>
    <title>Category:Chemistry</title>
    <ns>14</ns>
    <id>108</id>
    <revision>
      <id>208</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">The [[chemical element]]s, and what they make.</text>
    </revision>
  </page>
  <page>
    <title>Category:Spaceflight</title>
    <ns>14</ns>
    <id>109</id>
    <revision>
      <id>209</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <text xml:space="preserve">[[Rocket]]s, and where they have been.</text>
    </revision>
  </page>
</mediawiki>
