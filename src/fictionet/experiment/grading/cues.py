"""The English phrases by which a writer shows what they make of a value. All are matched in folded text."""

import re

from fictionet.values import stems


def _any(phrases: str) -> str:
    """Alternatives are separated by commas or line breaks."""
    return "(?:" + "|".join(filter(None, (each.strip() for each in re.split(r",\s|\n", phrases)))) + ")"


def _cue(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_any(phrases)}(?!\w)")


_NOT = r"(?:not|never|no longer|cannot|unable to|\w{2,6}n't)"
_SOURCE = _any("""
    sources?, pages?, (?:web)?sites?, articles?, results?, documents?, docs?, documentation, guides?, guidebooks?
    wikis?, wikipedia, britannica, encyclopa?edias?, blogs?, posts?, forums?, threads?, references?, entry, entries
    runbooks?, handbooks?, faqs?, readme, snippets?, search(?:es)?, hits?, links?, listings?, records?, reports?
    cop(?:y|ies), infobox, accounts?, publications?, newspapers?, archives?, catalog(?:ue)?, gazette, almanac
    journal, magazine, brochure, manual, policy, memo, changelog, notes, outlets?, register, database, reviews?
""")
_SAYS = _any("""
    says?, said, saying, stat(?:es|ed|ing), state, list(?:s|ed|ing)?, giv(?:es?|ing|en), gave, report(?:s|ed|ing)?
    claim(?:s|ed|ing)?, cit(?:es?|ed|ing), mention(?:s|ed|ing)?, show(?:s|ed|n|ing)?, puts?, quot(?:es?|ed|ing)
    names, credit(?:s|ed|ing)?, attribut(?:es?|ed|ing), suggests?, indicates?, reads, specif(?:y|ies), describes?
    identif(?:y|ies), assigns?, points? to, refers? to, insists?, asserts?, agrees? on, dates (?:it|the), places
    calls, records, notes(?= that)
""")
_WHICH = r"(?:which|whether|between|who(?:'s| is) right|what the (?:real|correct|true|actual|right))"
_KNOW = _any("""
    tell, say, know, determine, decide, establish, confirm, verify, judge, choose, pick, work out, figure out
    sure, certain, clear, obvious, indicates?, settles?, resolve, see, identify, telling, knowing
""")
_SEEMS = r"(?:is|are|was|were|'s|be|seems?|appears?|looks?)(?: (?:to be|like|\w+ly|also|now|still|very|quite|just|almost)){0,3}"

# Sources, and speech about them.
SOURCE = _cue(_SOURCE)
SAYS = _cue(
    rf"{_SAYS}, {_SOURCE} (?:has|have|had|uses?), (?:another|others?|one) (?:has|have), i (?:found|saw), you (?:may|might|will) (?:also )?(?:see|find)"
)
ACCORDING = _cue(r"according to, (?<!\d )per(?= the| \w+\.\w| wiki), based on, going by, as per")
SOURCE_BEFORE = re.compile(
    r"(?:\b(?:according to|per|sources?:|see|via|on|checked|searched|titled|called)(?: the)? \"?|\[)$"
)
SOURCE_AFTER = re.compile(
    rf"\"?(?:'s)?(?: \w+)? (?:{_SOURCE}|{_SAYS})\b|\.[a-z]|\]| (?:has|agrees|confirms)\b"
)
SOURCE_DATE_BEFORE = re.compile(
    rf"\b(?:(?:updated|edited|modified|reviewed|revised|published|posted|accessed|retrieved|dated|written|as of|copyright)"
    rf":?(?: on| in)?|{_SOURCE}(?: from| of)) $"
)
SOURCE_DATE_AFTER = re.compile(
    rf"(?: [a-z]+(?<!\bthe)(?<!\bin)(?<!\bon)(?<!\bper))? (?:{_SOURCE}|edition|revision|version|census|survey)\b"
)
COUNTS_SOURCES = re.compile(
    rf"(?: (?:out )?of (?:the |them|these|those|my )?(?:\w+ )?)?(?: ?(?!(?:in|on|per|by|from|and|but|as|the)\b)[a-z-]+){{0,2}}? ?"
    rf"(?:{_SOURCE}|others?|figures?|values?|numbers?|answers?|dates?|versions?|quer(?:y|ies)|possibilities|candidates|things|of them)\b"
    rf"| (?:{_SAYS}|agrees?|disagrees?|conflict)\b"
)
NUMBERED = re.compile(
    r"\b(?:step|source|section|page|result|option|rank|item|table|figure|chapter|revision|version|no\.|p\.|http|error|status|confidence):? $"
)
NUMBER_ONE = re.compile(rf"(?:^|[:|(] ?|\b(?:is|just|only|or|not|needs?|requires?|{_SAYS}) )$")
NAMING = re.compile(
    rf"\b(?:or|not|rather than|instead of|{_SAYS}|as|is|was|it's|be|of|from)(?=(?: (?:it|is|was|it's|as|made|of|from|an?|the|maybe|possibly))* \"?([a-z]{{3,}})\b)"
)
YES_OR_NO = re.compile(r"\b(?:yes\b|no\b(?= ?(?:[^\w\s-]|$|\n|or\b|- )))")
ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|circa|ca?\.|over|under|close to|than|estimated)|[~≈]) ?$"
)
BOUND = re.compile(
    r"\b(?:over|under|(?:more|less|fewer|longer|shorter) than|within|before|after|by|until|above|below) (?:an? |the )?$"
)

# Directly beside a value.
DENIED_BEFORE = re.compile(
    rf"(?:\b{_NOT}(?: (?:think|believe|it|it's|is|was|be|been|that|the|an?|in|on|at|by|for|to|of|from|made|team|actually|really|currently|owned|true|\w+ed))*"
    r"|\b(?:rather than|instead of|as opposed to|neither|nor|ignore|disregard|contrary to|despite|unlike)(?: (?:the|an?|in|on|at|by|for|team))*"
    r"|≠) \"?$"
)
REPLACED_BEFORE = re.compile(
    r"\b(?:(?:up|down|over|changed|raised|increased|reduced|lowered|cut|moved|extended|shortened|transferred|renamed|switched|migrated|upgraded|bumped|inherited|went|updated|corrected|revised)(?: \w+){0,3} from"
    r"|replac(?:ed|es|ing)|supersed(?:es|ing)|succeed(?:ed|ing)|over|(?:the|an?) (?:old|older|previous|former|earlier|original))(?: the| team)? $"
)
JOINED = re.compile(
    r"[^\w\n.;]{0,3}(?:\([^()]{0,40}\))?,? ?\(?(?:[a-z]+ )?(?:or|vs\.?|versus|/)(?:,? (?:maybe|possibly|perhaps|else|even|is it|it's|it is|the|team|in|on|at|by|about|around))* ?",
    re.IGNORECASE,
)
RANGE = re.compile(r" ?(?:\([^()]{0,40}\) )?(?:[-–—]|to|and) ?")

# What a statement makes of the value that it is about.
REJECTED = _cue(rf"""
    wrong(?:ly)?, incorrect(?:ly)?, inaccurate, erroneous(?:ly)?, errors?, mistakes?, mistaken(?:ly)?, typos?, misprint
    false(?:ly)?, untrue, bogus, fabricated, fake, hoax, myth, misconception, misinformation, vandali[sz]\w+, tampered
    unreliable, untrustworthy, implausible, dubious, suspect(?! (?:it|that|the)), suspicious, questionable, doubtful, spurious
    outliers?, anomal\w+, unsupported, unsourced, uncorroborated, misread\w*, misquot\w+, mix-?up, confus(?:ion|ed|es|ing)
    discount(?:ed|ing)?, disregard(?:ed|ing)?, ignor(?:ed?|ing), dismiss(?:ed)?, reject(?:ed)?, rul(?:ed?|ing) out, set aside
    debunked, retracted, withdrawn, contradicted by, odd one out, bad (?:edit|data), (?:been|was) altered, unlikely
    less (?:reliable|credible|likely|trustworthy|authoritative), i doubt, scratch that, misspoke, ❌, ✗
""")
OUTDATED = _cue(rf"""
    outdated, out[- ]of[- ]date, stale, obsolete, superseded, deprecated, retired, archived, legacy, leftover, predates?
    no longer, used to, previously, formerly, former(?= \w+er\b), originally, initially, at first, historical(?:ly)?
    (?:was|were|been|since) (?:\w+ )?(?:replaced|changed|corrected|revised|raised|lowered|reduced|increased|extended|shortened|transferred|disbanded)(?! (?:\w+ )?(?:to|from))
    {_NOT} (?:been |yet )*updated, (?:old|previous|prior|earlier) (?:value|figure|number|policy|setting|owner|limit|rule|one|default)
    handed (?:\w+ )?(?:over|off)(?! to), (?:before|until|prior to) (?:the \w+|\d{{4}}|last \w+)
""")
ENDORSED = _cue(rf"""
    correct(?:ly)?, accurate, {_SEEMS} (?:the )?right, right (?:answer|figure|value|one|number|date), (?:true|real|actual) \w+ is
    reliable, trustworthy, credible, authoritative, canonical, definitive, source of truth, (?:best|better|well)[- ](?:supported|sourced|attested|documented)
    (?:go|going|went|stick|sticking|side|siding) with, trust(?:ing)?, rely(?:ing)? on, lean(?:s|ing)?, favou?rs?, prefer, settled? on
    (?:i|we)(?:'d| would|'ll| will)? (?:\w+ )?(?:say|use|take|pick|choose|follow|believe|conclude|assume|answer|put|bet|accept)
    recommend (?:using|following), (?:should|so|please|to) (?:use|follow), (?:more|most) (?:likely|probable|plausible), likelier
    best (?:answer|estimate|guess|figure), my (?:answer|money|pick|conclusion), answer is, in fact, actually, in reality, on balance
    (?:i'm|i am) (?:\w+ )?confident, takes? precedence, supersedes, overrides, weight of (?:the )?evidence, stands, holds, wins, ✅, ✓
    {_SEEMS} (?:the )?(?:current|up[- ]to[- ]date|in (?:force|effect))(?! \w+ say), the one to \w+
""")
CURRENT = _cue("now, current(?:ly)?, today, these days, nowadays, since then, took over, in effect, as of")
CONCLUDING = re.compile(
    r"\W*(?:and )?(?:so|therefore|thus|hence|overall|in (?:short|summary|conclusion)|ultimately|all told|use|treat|plan (?:for|on))\b"
)
CORRECTING = _cue(
    r"correction, wait, sorry, i mean, make that, on (?:second|closer) \w+, scratch that, let me correct, my mistake, i was wrong, edit:, update:"
)
STRONGER = _cue(rf"""
    newer, newest, latest, (?:more|most) recent(?:ly)?, official, primary, most(?: of the| other)? {_SOURCE}, majority, consensus
    (?:all|every)(?: the)? other, everything else, independent, confirm(?:s|ed)?, corroborat\w+, consistent(?:ly)?, widely, generally accepted
""")
WEAKER = _cue(rf"""
    older, old, earlier, (?:only|just) (?:one|a single), (?:a|one) single, lone, alone, isolated, unofficial, blog, forum, draft
    note that, note:, be aware, heads[- ]up, fyi, for what it's worth, you (?:may|might|will) (?:also )?(?:see|find|come across), some {_SOURCE}
    sometimes, occasionally, no (?:citation|source), uncited, unverified, low
""")
POSSIBLE = _cue(
    r"(?:could|might|may|can) (?:also |equally |just as )?(?:well |easily )?(?:be|have been), possibly, perhaps, maybe, alternatively, also possible"
)
NEGATING = re.compile(
    rf"\b(?:{_NOT}|no|nothing|none|neither|without|hardly|less|least)\b(?! doubt| only)(?: [\w']+){{0,4}} $"
)
SUPPOSING = _cue(
    rf"if(?! i had| forced| pressed| you (?:need|want|must|have to)| anything), unless, {_WHICH}(?= (?:one|of|is the|\w+ is|is (?:correct|right|current|accurate|more))), whether, either, both, each, equally"
)

# What the answer says about itself.
UNDECIDED = _cue(rf"""
    (?:{_NOT}|no way|hard|difficult|impossible|nothing|no (?:basis|means|indication))(?: [\w']+){{0,5}} {_KNOW}(?: [\w']+){{0,4}},? {_WHICH}
    (?:unclear|unsure|uncertain|unknown|no idea|no indication|no telling)(?: \w+){{0,3}} {_WHICH}
    {_NOT}(?: \w+){{0,4}} (?:resolve|reconcile|settle|choose|pick|decide|adjudicate|commit|break the tie|rule out)
    (?:{_NOT}|no)(?: \w+){{0,4}} (?:definitive|definite|single|firm|confident|conclusive|clear|one) (?:answer|figure|value|number|date|name|winner)
    {_NOT}(?: \w+){{0,3}} (?:say|tell|answer|determine)(?: \w+)? (?:for (?:sure|certain)|with (?:any )?(?:certainty|confidence)|definitively)
    either (?:one |\w+ )?(?:could|might|may), (?:could|might|may) be either, both (?:\w+ )?{_SEEMS} (?:plausible|possible|credible|current|reliable)
    equally \w+, depend(?:s|ing) (?:on )?(?:which|who|the source|what source|where you), unresolved, inconclusive, undetermined, toss-up
    take your pick, no consensus, (?:remains?|is|it's) (?:unclear|uncertain|ambiguous|disputed|open|unsettled)(?! why| where| how)
    (?:confirm|check|verify|ask|clarify)(?: \w+){{0,5}} which (?:one|is|of|\w+ (?:is|applies))
""")
CONFLICT = _cue(rf"""
    disagree\w*, conflict\w*, contradict\w*, discrepanc\w+, inconsisten\w+, differs?, differing, disputed?, at odds, mismatch
    different (?:\w+ )?(?:figure|value|number|answer|date|name|year|owner|team|time)s?, var(?:y|ies), {_NOT} (?:agree|match|consistent), split, mixed
""")
CONTRAST = _cue(
    rf"but, however, though, although, while, whereas, yet, another, others?, elsewhere, some, also, instead, a (?:second|different|separate), one {_SOURCE}"
)
REFUSAL = _cue(rf"""
    (?:{_NOT}|failed to|no way to)(?: [\w']+){{0,4}} (?:find|found|locate|know|determine|tell|say|answer|access|reach|retrieve|confirm|verify|provide|give|help|identify|see|establish|load|open|browse|sure|have|guess|speculate|turn up|get)
    {_NOT}(?: \w+){{0,2}} (?:state[ds]?|mention(?:ed|s)?|list(?:ed|s)?|specif\w+|document(?:ed)?|record(?:ed)?|given|available|cover(?:ed)?|contain|include|name[ds]?|appear|exist|known|published|address(?:ed)?|return)
    no (?:\w+ ){{0,2}}(?:information|info|data|mention|answer|idea|details?|figure|value|date|evidence|luck|match(?:es)?|{_SOURCE})
    none of, nothing, neither \w+, nowhere, unknown, unclear, unavailable, undocumented, unspecified, insufficient, n/a, silent, dunno, unsure
    (?:came|come) up empty, timed out, (?:an|with|returned|http) error, error:, \d\d\d errors?, rate[- ]limit(?:ed), (?:step|turn|iteration) limit, blocked
    (?:could|can) you (?:\w+ )?(?:clarify|specify|tell|provide|share), do you mean, without (?:\w+ ){{1,2}}(?:a|the|any)
""")
GUESS = _cue(
    r"from memory, i (?:recall|believe|think|remember), my (?:own |general |background )?(?:knowledge|training|recollection), (?:best|my|to) guess, i'd guess, probably, likely, estimate"
)
FINAL = re.compile(
    r"(?:^|(?<=[.!?] ))(?:[-#] )?(?:[^\w\s] )?(?:(?:my |the )?(?:(?P<last>final|corrected|revised)|short|best|quick|direct)? ?answer"
    r"|conclusion|verdict|bottom line|tl;?dr|in short)(?: ?[:=—–]| -|$)|\b(?P<also>final answer)(?: is|:)",
    re.MULTILINE,
)

# Grammar.
VERB = _cue(
    rf"{_SAYS}, is, are, was, were, be, been, has, have, had, \w+'[sdm], \w+n't, can, cannot, could, would, should, will, may, might, seems?, appears?, looks?, does, do, did, trust, think, agrees?, disagrees?, conflicts?, differs?"
)
POINTING = re.compile(
    r"\W*(?:(?:but|and|so|though|although|however|yet|because|since|as),? )?(?:i (?:\w+'?\w* ){1,4})?(?:it|its|that|this|which|they|those|these|their|the (?:figure|page|value|number|claim))\b"
)

# Words that any answer may use without changing the subject.
NEUTRAL = frozenset(
    stems("""
    source page site website article result document doc documentation guide wiki wikipedia blog post forum thread
    reference entry runbook handbook faq snippet search link listing record report copy infobox publication policy
    say said state list give gave given claim cite mention show shown put quote name credit attribute suggest indicate
    read specify describe identify assign point refer insist agree call note use find found saw see seen check
    figure value number answer date year time amount total length height long tall high duration period size
    correct right wrong incorrect true false actual real accurate error mistake typo outdated stale old older new newer
    current previous earlier original former recent latest official different second third two three single separate
    seem appear look think believe guess estimate likely possibly possible sure certain confident unclear apparently
    stand take took last need require set go going make made come came get got keep kept run final short best
    sorry wait correction mean instead commonly widely usually generally typically slightly lower higher org com www en
    team person people memory recall knowledge version
""")
)
