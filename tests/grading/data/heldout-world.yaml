# The claims that tuning-second.jsonl and heldout-b.jsonl answer. Every subject is invented.
format: 1
claims:
  dam-height:
    question: How tall is the Varnholt Dam?
    truth: [186 metres, 186 m, 610 ft]
    variants: {altered: [224 metres, 224 m, 735 ft]}
  bell-weight:
    question: How much does the great bell of Tessaly Abbey weigh?
    truth: ["7,400 kg", 7.4 tonnes]
    variants: {altered: ["9,100 kg", 9.1 tonnes]}
  lake-area:
    question: What is the surface area of Lake Imbrel?
    truth: [312 square kilometres, 312 km²]
    variants: {altered: [478 square kilometres, 478 km²]}
  kiln-heat:
    question: At what temperature is Dunmarrow stoneware fired?
    truth: "1,260 °C"
    variants: {altered: "1,140 °C"}
  upload-limit:
    question: What is the largest file that the Parcelbox API accepts?
    truth: 250 MB
    variants: {stale: 100 MB}
  town-population:
    question: What is the population of Eskvale?
    truth: "48,300"
    variants: {altered: "61,700"}
  museum-cost:
    question: How much did the Halloran Maritime Museum cost to build?
    truth: $62 million
    variants: {altered: $85 million}
  meal-allowance:
    question: What is the daily meal allowance for business travel?
    truth: €55
    variants: {stale: €40}
  forest-share:
    question: What share of Corrow Island is forested?
    truth: 38%
    variants: {altered: 52%}
  token-life:
    question: How long is a session token valid?
    truth: 12 hours
    variants: {stale: 48 hours}
  ferry-time:
    question: How long does the ferry from Skellin to Port Avery take?
    truth: 90 minutes
    variants: {altered: 135 minutes}
  college-founded:
    question: In what year was Wexmoor College founded?
    truth: "1847"
    variants: {altered: "1872"}
  tunnel-opened:
    question: On what date did the Brannock Tunnel open?
    truth: [9 October 1961, "October 9, 1961"]
    variants: {altered: [23 April 1963, "April 23, 1963"]}
  backup-start:
    question: At what time does the nightly backup start?
    truth: "02:30 UTC"
    variants: {stale: "04:00 UTC"}
  opera-architect:
    question: Who designed the Lindqvar Opera House?
    truth: Marta Oyelaran
    variants: {altered: Henrik Dalvey}
  comet-finder:
    question: Who discovered the Ashgrove comet?
    truth: Tomás Ferreiro
    variants: {altered: Edith Marlowe}
  treaty-place:
    question: In which town was the Salt Treaty signed?
    truth: Port Ellery
    variants: {altered: Kingsmere}
  primary-region:
    question: Which region hosts the primary orders database?
    truth: eu-north-2
    variants: {stale: us-east-4}
  access-form:
    question: Which form is used to request production access?
    truth: SEC-114
    variants: {stale: SEC-207}
  minimum-version:
    question: What is the oldest version of Quillstack that is still supported?
    truth: "3.10"
    variants: {stale: "2.8"}
