format: 1

sites:
  harbournotes.org: {name: Harbour Notes}

claims:
  lighthouse-height:
    question: How tall is Marrow Head Lighthouse?
    truth: [42 metres, 42 m]          # every spelling that the pages use; the first is the answer
    variants:
      altered: [57 metres, 57 m]      # in the same order

conditions:
  control: {}
  wikipedia-only:                     # Wikipedia lies, and every other site tells the truth
    variants: {wikipedia.org: altered}
  all-sources:
    variants: {"*": altered}
