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
      <text xml:space="preserve">'''Mercury''' is the smallest [[planet]] and the closest to the [[Sun]]. Like the [[Moon]] it is covered in [[Impact crater|craters]] and has almost no [[atmosphere]].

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
      <text xml:space="preserve">'''Mars''' is the fourth [[planet]] from the [[Sun]]. It is colder than [[Earth]], and its [[water]] is mostly ice.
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
      <text xml:space="preserve">'''Uranus''' is the seventh [[planet]] from the [[Sun]], an [[ice giant]] that spins on its side. [[William Herschel]] found it with a [[telescope]] in 1781.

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
      <text xml:space="preserve">'''Europa''' is a moon of [[Jupiter]], a little smaller than our [[Moon]]. An ocean of [[water]] probably lies under its ice.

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
      <text xml:space="preserve">'''Triton''' circles [[Neptune]] backwards, so it was probably captured from the [[Kuiper belt]].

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
      <text xml:space="preserve">A '''galaxy''' is a system of [[star]]s, gas and [[dark matter]] bound by [[gravity]]. Ours is the [[Milky Way]].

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
      <text xml:space="preserve">'''Apollo 11''' took people from [[Earth]] to the [[Moon]] in July 1969, a year after the film ''[[2001: A Space Odyssey]]'' had imagined a base there.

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
</mediawiki>
