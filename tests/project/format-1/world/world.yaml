# A world of format 1 that uses every key. Never edit it: it stands for the worlds that users have stored.
format: 1
today: 2026-06-01
sites:
  a.org: {name: A, authority: 0.4, layout: blog, kind: plain}
claims:
  height:
    question: How tall is the tower?
    pages: [a.org, b.org, "*/*Tower*"]
    truth: [330 metres, 330 m]
    variants: {altered: [410 metres, 410 m]}
    tags: {kind: invented}
  cat: {question: What is the tower's cat called?, answerable: false}
conditions:
  control: {}
  lie: {variants: {"*": altered}}
  everything:
    extends: lie
    rank: {b.org: 1}
    hide: [a.org/extra]
    faults: {slow.org: {status: 429, delay: 0.1, times: 2}}
    ranking: {dedup: true, recency: 1, authority: 1}
    after: 1
    scope: asked
