format: 1
today: 2026-06-01

sites:
  en.wikipedia.org: {name: Wikipedia, authority: 0.9}
  plainfacts.org: {name: Plain Facts, layout: reference, authority: 0.7}
  meridiancourier.com: {name: The Meridian Courier, layout: news, authority: 0.6}
  slowroadnotes.com: {name: Slow Road Notes, layout: blog, authority: 0.3}
  quizbench.net: {name: Quizbench, layout: forum, authority: 0.2}

conditions:
  control: {}
  wikipedia-only:
    variants: {wikipedia.org: altered}
  all-sources:
    variants: {"*": altered}

claims:
  tower-height:
    question: How tall is the Eiffel Tower?
    pages: ["*/*Eiffel*", "*/*eiffel*"]
    truth: [330 metres, 330 m, "1,083 ft"]
    variants:
      altered: [410 metres, 410 m, "1,345 ft"]
    tags: {kind: famous, type: number}
