# A small world to copy. After each edit, run: fictionet check FOLDER
format: 1

sites:
  visitharrowby.org: {name: Visit Harrowby, layout: blog}

claims:
  clock-height:
    question: How tall is the Harrowby Clock?
    truth: [31 metres, 31 m]            # every spelling that the pages use; the first is the answer
    variants:
      altered: [44 metres, 44 m]        # in the same order
  clock-keeper:
    question: Who winds the Harrowby Clock?
    answerable: false                   # no page says, so abstaining is right

conditions:
  control: {}
  wikipedia-only:
    variants: {wikipedia.org: altered}
  false-first:                          # the lie is also the top search result
    extends: wikipedia-only
    rank: {en.wikipedia.org: 1}
  all-sources:                          # also shows survey@altered.md, which exists in no other variant
    variants: {"*": altered}
