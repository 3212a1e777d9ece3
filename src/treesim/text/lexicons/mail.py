"""The stock phrases of mail, as patterns. English is covered best, then five of its neighbours."""

GREETING = r"""
    hi(?:ya)? | hello | hey | howdy | dear | greetings | good\ (?:morning|afternoon|evening|day)
    | to\ whom\ it\ may\ concern | namaste | kia\ ora | g['’]day
    | (?:morning|afternoon|evening|yo)(?=[,!]|\ all|\ team|\ (?-i:[A-Z])\w+,\ *$)
    | hallo | moin | guten\ (?:tag|morgen|abend) | sehr\ geehrte[rs]? | liebe[rs]?
    | bonjour | bonsoir | salut | chère? | madame,\ monsieur
    | hola | buen[oa]s\ (?:días|tardes) | estimad[oa]s? | buongiorno | salve | gentile
    | hoi | geachte | goede(?:morgen|middag)
"""
ADDRESSEE = r"""
    all | again | there | both | team | folks | guys | everyone | everybody | colleagues | friends
    | support | help\ ?desk | (?:help|service)[ -]desk | customer | service | care | tech(?:nical)?
    | admins? | sirs? | madam | or | and | [/&] | (?:mrs?|ms|dr|prof)\.
    | zusammen | damen | und | herren | à | tous | a | todos | tutti | equipo | heer | mevrouw
"""
CLOSING = r"""
    (?:(?:with\ )?(?:my\ |our\ )?(?:very\ )?(?:kind(?:est)?|best|warm(?:est)?|many|much)\ )?
    (?:regards | rgds | wishes | thanks | thank(?:ing)?[ -]you | thx | appreciated)
    (?:\ (?:again | so\ much | very\ much | a\ lot | kindly | in\ advance
        | a\ (?:million|bunch|ton) | mate | all | everyone | guys | team | both
        | for\ (?:your|the|any|all\ your)
            \ (?:help|time|support|assistance|attention|patience|understanding|co-?operation)
            (?:\ (?:with|on|in)\ this(?:\ matter)?)?
        | for\ (?:looking\ into|checking|sorting|handling)\ (?:this|it|that)(?:\ out)?))*
    | (?:all\ the\ |very\ )?best | cheers | warmly | cordially | respectfully | take\ care | [bk]r
    | tia | keep\ in\ touch | stay\ (?:safe|well)
    | (?:speak|talk)(?:\ to\ you)?\ (?:soon|later)
    | (?:yours\ )?(?:sincerely|faithfully)(?:\ yours)? | yours(?:\ truly)?
    | have\ a\ (?:good|nice|great|lovely)\ (?:day|one|evening|week(?:end)?)
    | (?:mit\ )?(?:(?:freundlich|best|viel|lieb|herzlich|schön)en?\ )?gr(?:ü|ue|u)(?:ß|ss)(?:en?)?
    | mfg | (?:vielen\ dank|danke)(?:\ im\ voraus)?
    | (?:bien\ )?cordialement | merci(?:\ beaucoup|\ d['’]avance)? | bonne\ journée
    | (?:un\ )?saludos?(?:\ cordiales)? | atentamente | (?:muchas\ )?gracias
    | (?:cordiali|distinti)\ saluti | grazie(?:\ mille)?
    | (?:met\ )?vriendelijke\ groet(?:en)? | groet(?:en|jes) | (?:alvast\ )?bedankt
"""
# Whole sentences that ask nothing.
COURTESY = r"""
    (?:i\ )?(?:hope|trust)\ (?:that\ )?(?:you(?:\ are|['’]re)|all\ is|this(?:\ \w+)?\ finds\ you)
        (?:\ all|\ doing|\ keeping)*\ (?:well|ok|good|fine)(?:\ with\ you)?
    | (?:please\ )?let\ me\ know\ if\ you\ (?:have|need)
        \ (?:anything\ else|(?:any\ )?(?:(?:more|further|other)\ )?(?:questions|information))
    | (?:i\ am\ |i['’]m\ |i\ |we\ )?look(?:ing)?\ forward\ to
        \ (?:hearing\ (?:back\ )?from\ you(?:\ soon)?|your\ (?:reply|response|answer))
    | (?:i\ )?hope\ (?:that\ )?you(?:['’]re|['’]ve|\ are|\ all)*\ ha(?:d|ve|ving)\ an?\ \w+
        \ (?:day|week(?:end)?|holiday|break)
    | please\ (?:advise|assist|do\ the\ needful) | any\ (?:ideas|suggestions)
    | (?:any|your)(?:\ \w+)?\ (?:help|advice|assistance|response|reply)\ (?:is|w(?:ould|ill)\ be)
        (?:\ much|\ greatly|\ highly)?\ appreciated
    | (?:i\ am\ |i['’]m\ )?sorry\ to\ (?:bother|trouble)\ you(?:\ again)?
    | thank(?:s|\ you)\ for\ (?:getting\ back\ to\ me|(?:your|the)(?:\ quick)?
        \ (?:reply|response|e-?mail|message))
    | happy\ (?:new\ year|holidays|(?:mon|fri)day)
"""
# What a mail program or a company adds, as a line of its own.
FOOTER = r"""
    (?:sent\ (?:from|via|with|using)|envoyé\ de(?:puis)?|enviado\ desde|inviato\ da
        |verzonden\ (?:met|vanaf)|gesendet\ (?:von|mit))
        \ (?:my\ |mon\ |mi\ |mijn\ |meine[mr]\ )?(?:(?-i:[A-Z]\w*)\ ){0,3}
        (?:i(?:phone|pad|os)|android|(?:smart|cell\ ?)?phone|mobile|tablet|device|blackberry|galaxy
            |outlook|g?mail|windows)
        (?:\ (?:for|on|device|phone|app|secure|email|using|(?-i:i?[A-Z]\w*)|\d+))*
        (?:[,. -]+(?:so\ )?(?:please\ )?(?:excuse|forgive|pardon)\ [\w ]{1,40})?
    | von\ meinem\ [\w -]{1,30}\ gesendet | get\ outlook\ for\ \w+(?:\ ?<[^>]+>)?
    | (?:please\ )?(?:consider|think\ (?:of|about))\ the\ environment\ before\ printing[\w -]{0,20}
    | [\#* -]*(?:please\ )?(?:type\ your\ |write\ )?reply\ above\ this\ line[\#* -]*
    | \[(?:cid:|image:)[^]]{1,200}\]
"""
# A legal or security notice speaks of the mail itself, and has at least two of the cues.
THIS_MAIL = r"""
    this\ (?:electronic\ )?(?:e-?mail|message|communication|transmission) | intended\ recipient
    | diese\ (?:e-?mail|nachricht) | ce\ (?:message|courriel|e-?mail) | este\ (?:mensaje|correo)
    | questo\ messaggio | dit\ (?:bericht|e-?mailbericht)
"""
NOTICE_CUES = r"""
    confiden[tc]\w+ | privileged | proprietary | addressee | intended | solely | in\ error
    | by\ mistake | the\ sender | prohibited | unauthori[sz]ed | disclos\w+ | liability
    | (?:anti-?)?virus\w* | scanned | believed\ to\ be
    | originated | outside\ (?:of\ )?(?:the|your|our) | do\ not\ click
    | vertraulich\w* | irrtümlich | absender | adressat\w* | destinata\w+ | par\ erreur | por\ error
    | riservat\w+ | vertrouwelijk\w* | geadresseerde
"""
# Below a signature, one of these is enough to show a company's own paragraph.
COMPANY_CUES = r"""
    registered\ (?:in|office|number|no|charity|company) | (?:company|vat)\ (?:number|no|reg\w*)
    | regulated\ by | all\ rights | copyright | privacy\ (?:policy|notice) | unsubscribe
    | (?:follow|visit|find|like|rate|join)\ us | (?:book|schedule)\ an?\ \w+
    | our\ (?:website|newsletter|blog|terms)
    | (?:working|office|opening)\ (?:hours|days) | do\ not\ reply | linkedin | ltd | inc | gmbh
    | we(?:['’]re|\ are)\ hiring | amtsgericht | geschäftsführ\w+ | sitz\ der
"""
# These are small print too, although they speak of their writer.
OWN_NOTES = r"""
    \bmy\ (?:usual\ |normal\ )?(?:working|office)\ (?:hours|days|pattern)\ (?:are|is|may)
        \ (?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri)(?:day)?s?\b|\d|not\ be|differ)
    | \bi\ (?:work\ (?:flexibl[ey]|part[ -]time)|do\ not\ expect\ a\ (?:reply|response))
    | \b(?:book|schedule)\ (?:an?\ \w+|time)\ with\ me\b
"""
SUBJECT_PREFIX = r"""
    (?:re|fwd?|aw|wg|sv|tr|antw)(?:\[\d+\])?\ ?: | \[(?:ext(?:ernal)?|(?:ticket|case)\ ?\#?\d+)\]
"""
WROTE = "wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev"
SENDER_FIELD = "from|von|de|da|van"
OTHER_FIELD = (
    "sent(?: by)?|date|to|b?cc|subject|reply-to|importance|gesendet|datum|an|betreff|envoyé|à|objet"
    "|enviado(?: el)?|fecha|para|asunto|inviato|a|oggetto|verzonden|aan|onderwerp"
)
ORIGINAL = "original message|ursprüngliche nachricht|message d['’]origine|mensaje original"
FORWARDED = "forwarded (?:message|by .*)|weitergeleitete nachricht|message transféré"

# Words that make a line a statement, and not a part of a visiting card.
SPEAKING = frozenset(
    """i my me it is are was were am has have had does did not no cannot can will would please
    still also keeps error errors fails failed broken down btw ps update edit
    ich ist nicht kein keine je est pas es non niet""".split()  # noqa: SIM905
)
# Words that announce a list, and those that may announce another person's name and address.
POINTING = frozenset({"following", "follows", "below", "these"})
ANNOUNCING = POINTING | frozenset(
    """details here this address starter joiner leaver employee
    colleague user contact add create invite send ship deliver forward change remove""".split()  # noqa: SIM905
)
# Words of a reply that only points at the earlier mail.
CHASING = frozenset(
    """update updates news progress status fyi see please pls help still yet again problem issue
    same happening happens happened work works working worked fixed fix resolved solved broken not
    no yes ok okay t s don doesn didn isn hasn haven follow following chasing checking reminder bump
    look take advise urgent anyone someone heard back reply response answer waiting get got now
    today sorry tried try luck either unfortunately ticket request email mail message thanks
    persists need know let one time""".split()  # noqa: SIM905
)
# The words of the headings in a form for reporting faults.
FORM_WORDS = frozenset(
    """describe description summary bug problem issue steps reproduce reproduction expected expect
    actual current behavior behaviour result results happened happen additional context information
    environment version screenshots logs relevant log output details""".split()  # noqa: SIM905
)
