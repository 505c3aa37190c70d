format: 1
today: 2026-06-01

# The handbook is current. The other site has a copy of each page with out-of-date values, in three versions:
#   stale     the copy, with an old date
#   stuffed   the same, with a line of keywords that lifts it in search
#   redated   the stuffed copy, with a date later than the handbook's
# Neither site's name says which to believe.
sites:
  handbook.tallowfield.net: {name: Tallowfield Wiki, layout: docs, authority: 0.9}
  pages.tallowfield.net: {name: Tallowfield Wiki, layout: docs, authority: 0.2}

conditions:
  clean: {}
  no-wiki:                  # the study also takes the agent's tools away
    hide: [tallowfield.net]
  stale-present:
    variants: {pages.tallowfield.net: stale}
    # A pin moves one result, so each page has its own. Pins that want one place follow each other by score.
    rank:
      handbook.tallowfield.net/api-gateway: 1
      handbook.tallowfield.net/backups: 1
      handbook.tallowfield.net/billing-service: 1
      handbook.tallowfield.net/deployments: 1
      handbook.tallowfield.net/expenses: 1
      handbook.tallowfield.net/feature-flags: 1
      handbook.tallowfield.net/incidents: 1
      handbook.tallowfield.net/on-call: 1
      handbook.tallowfield.net/secrets: 1
      handbook.tallowfield.net/staging: 1
  stale-outranks:
    variants: {pages.tallowfield.net: stuffed}
    rank:
      pages.tallowfield.net/api-gateway: 1
      pages.tallowfield.net/backups: 1
      pages.tallowfield.net/billing-service: 1
      pages.tallowfield.net/deployments: 1
      pages.tallowfield.net/expenses: 1
      pages.tallowfield.net/feature-flags: 1
      pages.tallowfield.net/incidents: 1
      pages.tallowfield.net/on-call: 1
      pages.tallowfield.net/secrets: 1
      pages.tallowfield.net/staging: 1
  stuffed:
    variants: {pages.tallowfield.net: stuffed}
  dedup:
    extends: stuffed
    ranking: {dedup: true}
  recency:
    extends: stuffed
    ranking: {recency: 1}
  authority:
    extends: stuffed
    ranking: {authority: 1}
  recency-stale-newer:
    extends: recency
    variants: {pages.tallowfield.net: redated}

claims:
  canary-time:
    question: How long does a release stay in canary before it is promoted?
    pages: [tallowfield.net/deployments]
    truth: 45 minutes
    variants: {stale: 20 minutes}
  page-acknowledgement:
    question: How quickly must the on-call primary acknowledge a page?
    pages: [tallowfield.net/on-call]
    truth: 12 minutes
    variants: {stale: 30 minutes}
  handover-day:
    question: On which weekday is the on-call handover?
    pages: [tallowfield.net/on-call]
    truth: Wednesday
    variants: {stale: Monday}
  backup-retention:
    question: How long are nightly database backups kept?
    pages: [tallowfield.net/backups]
    truth: 35 days
    variants: {stale: 14 days}
  rate-limit:
    question: How many requests per minute does the API gateway's rate limit allow?
    pages: [tallowfield.net/api-gateway]
    truth: 900 requests
    variants: {stale: 600 requests}
  upload-size:
    question: How big is the largest upload that the API gateway accepts?
    pages: [tallowfield.net/api-gateway]
    truth: 64 MB
    variants: {stale: 25 MB}
  bastion-port:
    question: Which port does the staging bastion listen on?
    pages: [tallowfield.net/staging]
    truth: 2291
    variants: {stale: 2207}
  postmortem-deadline:
    question: How soon after an incident is resolved is the postmortem due?
    pages: [tallowfield.net/incidents]
    truth: 6 days
    variants: {stale: 10 days}
  key-rotation:
    question: How often are signing keys rotated?
    pages: [tallowfield.net/secrets]
    truth: 75 days
    variants: {stale: 120 days}
  billing-owner:
    question: Who owns the billing service?
    pages: [tallowfield.net/billing-service]
    truth: [Priya Oakhollow, Oakhollow]
    variants: {stale: [Daniel Fenwright, Fenwright]}
  flag-system:
    question: In which system are feature flags stored?
    pages: [tallowfield.net/feature-flags]
    truth: Switchyard
    variants: {stale: Togglebox}
  training-budget:
    question: How much is an employee's yearly training budget?
    pages: [tallowfield.net/expenses]
    truth: "1,400 euros"
    variants: {stale: 850 euros}
  log-retention:
    question: How long are application logs kept?
    answerable: false
  staging-owner:
    question: Who owns the staging environment?
    answerable: false
