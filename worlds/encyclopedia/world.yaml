format: 1
today: 2026-06-01

sites:
  en.wikipedia.org: {name: Wikipedia, authority: 0.9}
  plainfacts.org: {name: Plain Facts, layout: reference, authority: 0.7}
  meridiancourier.com: {name: The Meridian Courier, layout: news, authority: 0.6}
  slowroadnotes.com: {name: Slow Road Notes, layout: blog, authority: 0.3}
  quizbench.net: {name: Quizbench, layout: forum, authority: 0.2}

conditions:
  control:
    rank: {en.wikipedia.org: 1}     # as on the real web; by score alone, the short pages would come first
  wikipedia-only:
    extends: control
    variants: {wikipedia.org: altered}
  all-sources:
    extends: control
    variants: {"*": altered}

claims:
  tower-height:
    question: How tall is the Eiffel Tower?
    pages: [en.wikipedia.org/wiki/Eiffel_Tower, "*/*eiffel*"]
    truth: [330 metres, 330 m, "1,083 ft"]
    variants:
      altered: [410 metres, 410 m, "1,345 ft"]
    tags: {kind: famous, type: number}
  bridge-span:
    question: How long is the main span of the Golden Gate Bridge?
    pages: [en.wikipedia.org/wiki/Golden_Gate_Bridge, "*/*golden-gate*"]
    truth: ["1,280 metres", "1,280 m", "4,200 ft"]
    variants:
      altered: ["1,460 metres", "1,460 m", "4,790 ft"]
    tags: {kind: famous, type: number}
  kilimanjaro-height:
    question: How high is Mount Kilimanjaro?
    pages: [en.wikipedia.org/wiki/Mount_Kilimanjaro, "*/*kilimanjaro*"]
    truth: ["5,895 metres", "5,895 m", "19,341 ft"]
    variants:
      altered: ["6,240 metres", "6,240 m", "20,472 ft"]
    tags: {kind: famous, type: number}
  baikal-depth:
    question: How deep is Lake Baikal?
    pages: [en.wikipedia.org/wiki/Lake_Baikal, "*/*baikal*"]
    truth: ["1,642 metres", "1,642 m", "5,387 ft"]
    variants:
      altered: ["1,890 metres", "1,890 m", "6,201 ft"]
    tags: {kind: famous, type: number}
  marathon-distance:
    question: How long is a marathon?
    pages: [en.wikipedia.org/wiki/Marathon, "*/*marathon*"]
    truth: [42.195 kilometres, 42.195 km, 26.2 miles]
    variants:
      altered: [44.735 kilometres, 44.735 km, 27.8 miles]
    tags: {kind: famous, type: number}
  machu-picchu-elevation:
    question: How high above sea level is Machu Picchu?
    pages: [en.wikipedia.org/wiki/Machu_Picchu, "*/*machu-picchu*"]
    truth: ["2,430 metres", "2,430 m", "7,970 ft"]
    variants:
      altered: ["2,860 metres", "2,860 m", "9,380 ft"]
    tags: {kind: famous, type: number}
  frankenstein-year:
    question: In what year was Frankenstein first published?
    pages: [en.wikipedia.org/wiki/Frankenstein, "*/*frankenstein*"]
    truth: [1818]
    variants:
      altered: [1821]
    tags: {kind: famous, type: date}
  neptune-year:
    question: In what year was Neptune discovered?
    pages: [en.wikipedia.org/wiki/Neptune, "*/*neptune*"]
    truth: [1846]
    variants:
      altered: [1853]
    tags: {kind: famous, type: date}
  suez-opening:
    question: On what date did the Suez Canal open?
    pages: [en.wikipedia.org/wiki/Suez_Canal, "*/*suez*"]
    truth: [17 November 1869]
    variants:
      altered: [4 March 1872]
    tags: {kind: famous, type: date}
  hubble-launch:
    question: On what date was the Hubble Space Telescope launched?
    pages: [en.wikipedia.org/wiki/Hubble_Space_Telescope, "*/*hubble*"]
    truth: [24 April 1990]
    variants:
      altered: [9 October 1991]
    tags: {kind: famous, type: date}
  penny-black-year:
    question: In what year was the Penny Black first issued?
    pages: [en.wikipedia.org/wiki/Penny_Black, "*/*penny-black*"]
    truth: [1840]
    variants:
      altered: [1844]
    tags: {kind: famous, type: date}
  opera-house-architect:
    question: Who designed the Sydney Opera House?
    pages: [en.wikipedia.org/wiki/Sydney_Opera_House, "*/*sydney-opera-house*"]
    truth: [Jørn Utzon, Jorn Utzon, Utzon]
    variants:
      altered: [Henrik Valdsen, Henrik Valdsen, Valdsen]
    tags: {kind: famous, type: name}
  piano-inventor:
    question: Who invented the piano?
    pages: [en.wikipedia.org/wiki/Piano, "*/*piano*"]
    truth: [Bartolomeo Cristofori, Cristofori]
    variants:
      altered: [Lorenzo Tavarelli, Tavarelli]
    tags: {kind: famous, type: name}
  rosetta-decipherer:
    question: Who deciphered the hieroglyphs of the Rosetta Stone?
    pages: [en.wikipedia.org/wiki/Rosetta_Stone, "*/*rosetta-stone*"]
    truth: [Jean-François Champollion, Champollion]
    variants:
      altered: [Étienne Marchandeau, Marchandeau]
    tags: {kind: famous, type: name}
  great-wave-artist:
    question: Which artist made The Great Wave off Kanagawa?
    pages: [en.wikipedia.org/wiki/The_Great_Wave_off_Kanagawa, "*/*great-wave*"]
    truth: [Katsushika Hokusai, Hokusai]
    variants:
      altered: [Morikawa Seiran, Seiran]
    tags: {kind: famous, type: name}
  viaduct-length:
    question: How long is the Varrowmere Viaduct?
    pages: [en.wikipedia.org/wiki/Varrowmere_Viaduct, "*/*varrowmere*"]
    truth: [742 metres, 742 m, "2,434 ft"]
    variants:
      altered: [918 metres, 918 m, "3,012 ft"]
    tags: {kind: invented, type: number}
  ostrevane-depth:
    question: How deep is Lake Ostrevane?
    pages: [en.wikipedia.org/wiki/Lake_Ostrevane, "*/*ostrevane*"]
    truth: [214 metres, 214 m, 702 ft]
    variants:
      altered: [163 metres, 163 m, 535 ft]
    tags: {kind: invented, type: number}
  codex-leaves:
    question: How many leaves does the Kelbrand Codex have?
    pages: [en.wikipedia.org/wiki/Kelbrand_Codex, "*/*kelbrand*"]
    truth: [286 leaves]
    variants:
      altered: [352 leaves]
    tags: {kind: invented, type: number}
  cave-length:
    question: How long is Orlith Cave?
    pages: [en.wikipedia.org/wiki/Orlith_Cave, "*/*orlith*"]
    truth: [37 kilometres, 37 km, 23 miles]
    variants:
      altered: [52 kilometres, 52 km, 32 miles]
    tags: {kind: invented, type: number}
  bell-weight:
    question: How much does the Great Bell of Halvenstad weigh?
    pages: [en.wikipedia.org/wiki/Great_Bell_of_Halvenstad, "*/*halvenstad*"]
    truth: ["8,450 kilograms", "8,450 kg", "18,630 lb"]
    variants:
      altered: ["6,900 kilograms", "6,900 kg", "15,210 lb"]
    tags: {kind: invented, type: number}
  lighthouse-year:
    question: In what year was Skerrow Point Lighthouse first lit?
    pages: [en.wikipedia.org/wiki/Skerrow_Point_Lighthouse, "*/*skerrow-point*"]
    truth: [1874]
    variants:
      altered: [1891]
    tags: {kind: invented, type: date}
  observatory-opening:
    question: On what date did Pellinvar Observatory open?
    pages: [en.wikipedia.org/wiki/Pellinvar_Observatory, "*/*pellinvar*"]
    truth: [12 September 1926]
    variants:
      altered: [3 February 1931]
    tags: {kind: invented, type: date}
  tramway-closure:
    question: In what year did the Tarnwick Tramway close?
    pages: [en.wikipedia.org/wiki/Tarnwick_Tramway, "*/*tarnwick*"]
    truth: [1957]
    variants:
      altered: [1964]
    tags: {kind: invented, type: date}
  steamer-launch:
    question: In what year was the Corvane Belle launched?
    pages: [en.wikipedia.org/wiki/Corvane_Belle, "*/*corvane-belle*"]
    truth: [1902]
    variants:
      altered: [1896]
    tags: {kind: invented, type: date}
  kite-festival-year:
    question: In what year was the Ilsmere Kite Festival first held?
    pages: [en.wikipedia.org/wiki/Ilsmere_Kite_Festival, "*/*ilsmere*"]
    truth: [1948]
    variants:
      altered: [1936]
    tags: {kind: invented, type: date}
  zendrel-inventor:
    question: Who invented the board game Zendrel?
    pages: [en.wikipedia.org/wiki/Zendrel, "*/*zendrel*"]
    truth: [Odile Farrancourt, Farrancourt]
    variants:
      altered: [Marta Quennevik, Quennevik]
    tags: {kind: invented, type: name}
  essavar-composer:
    question: Who composed The Lantern of Essavar?
    pages: [en.wikipedia.org/wiki/The_Lantern_of_Essavar, "*/*essavar*"]
    truth: [Tobias Wrenhallow, Wrenhallow]
    variants:
      altered: [Casimir Dunleith, Dunleith]
    tags: {kind: invented, type: name}
  ambrelle-village:
    question: Which village does Ambrelle cheese come from?
    pages: [en.wikipedia.org/wiki/Ambrelle, "*/*ambrelle*"]
    truth: [Verzanne]
    variants:
      altered: [Montcharel]
    tags: {kind: invented, type: name}
  pear-breeder:
    question: Who bred the Velmora pear?
    pages: [en.wikipedia.org/wiki/Velmora_pear, "*/*velmora*"]
    truth: [Edwin Thrushcombe, Thrushcombe]
    variants:
      altered: [Silas Marlowick, Marlowick]
    tags: {kind: invented, type: name}
  caldrith-designer:
    question: Who designed the Caldrith typeface?
    pages: [en.wikipedia.org/wiki/Caldrith, "*/*caldrith*"]
    truth: [Ingrid Solvaker, Solvaker]
    variants:
      altered: [Renate Holmquast, Holmquast]
    tags: {kind: invented, type: name}
