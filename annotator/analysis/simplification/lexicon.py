"""The closed classes of words that the rules ask about."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _both(en: str, nl: str) -> dict[str, frozenset[str]]:
    return {"en": words(en), "nl": words(nl)}


BUT = _both("but yet", "maar doch")
OR = _both("or nor", "of noch")
NEGATIONS = _both(
    "not n't n’t never no nor neither hardly scarcely rarely seldom barely",
    "niet nooit geen noch nauwelijks zelden nergens evenmin",
)
CORRELATIVES = _both("either neither whether", "ofwel hetzij zowel noch enerzijds")
CONDITIONS = _both(
    "if unless whenever when once provided providing until whether suppose assuming wherever whatever",
    "als indien mits tenzij wanneer zodra zolang ingeval",
)
QUANTIFIERS = _both(
    """no none nobody nothing neither few fewer only any anyone anybody anything every everyone
    everybody each whoever whatever less not""",
    "geen niemand niets weinig weinige slechts alleen elk elke ieder iedere iedereen wie niet minder",
)
"""A phrase with one of these refers to nothing that a second sentence could take up."""
AMOUNTS = _both(
    "some many several most all both other another such various numerous more certain half lot",
    """sommige veel vele enkele enige verschillende meeste alle beide andere diverse meer zulke zo'n tal
    aantal""",
)
GENERIC = _both(
    """one ones those people person thing things way kind sort type time place reason fact something someone
    somebody everything all part point case day moment year extent degree manner idea sense""",
    "degene degenen diegene mensen ding dingen manier wijze soort tijd moment feit iets iemand alles mate",
)
SINGLING_OUT = _both(
    "first last only same next very second third most",
    "meest eerste laatste enige zelfde dezelfde hetzelfde tweede",
)
REPORTING = _both(
    """say tell add state report explain note argue claim believe think write announce admit insist warn
    confirm reveal suggest show find conclude know feel estimate recall observe acknowledge declare agree""",
    """zeggen vertellen verklaren melden schrijven denken menen vinden stellen benadrukken blijken geloven
    weten toegeven aankondigen concluderen beweren vermoeden verwachten""",
)
"""Whoever says or believes two things says or believes each."""
UNREAL = _both(
    """want need seek look require hope wish imagine try plan prefer lack deny ask demand expect mean like
    love hate""",
    "willen zoeken hopen wensen proberen eisen vragen verwachten nodig hameren pleiten aandringen streven",
)
"""Their objects need not exist."""
MODALS = _both(
    "can could may might must shall should will would 'll 'd ca wo", "kunnen mogen moeten zullen willen"
)
PERSONS = words(
    """man woman boy girl child baby person king queen prince princess emperor duke earl lord lady wife
    husband son daughter father mother brother sister uncle aunt cousin friend student president pilot judge
    chief head coach captain poet priest bishop pope monk architect athlete guard nurse cook chef agent
    client patient parent resident assistant servant general colonel admiral sergeant lieutenant official
    executive representative candidate employee expert critic hero star host guest victim witness suspect
    boss colleague couple family narrator character god goddess saint heir widow nephew niece kid guy adult
    individual graduate native veteran rival deputy secretary attorney diplomat democrat defendant tenant
    participant applicant professional model spy thief slave knight master rabbi nun surgeon champion human
    twin people police crew staff team band group wizard villain protagonist fan youth teen mom dad chair
    emissary missionary envoy ally enemy leader lawyer detective captive fugitive relative spouse grandson
    aide advocate delegate magistrate criminal intellectual marshal corporal cardinal principal rebel pupil
    actress comic mechanic academic cleric idiot fool baron count countess duchess sultan tsar pharaoh
    caliph shah monarch consul sheriff cop clerk peasant tyrant giant infant merchant migrant immigrant
    accountant consultant correspondent incumbent opponent descendant astronaut entrepreneur veteran scholar
    pirate bride groom maid nanny ghost witch figure personality celebrity legend forward back"""
)
PERSON_ENDINGS = ("er", "or", "ist", "ian", "man", "ess", "ee", "person", "child", "wife", "friend")
THINGS = words(
    """river tower water paper number center quarter chapter order computer matter letter border winter summer
    weather power newspaper theater disaster cancer layer corner color motor sector factor error door floor
    process business success address list tree committee degree trailer cover crater cluster revolver thriller
    container browser server compiler processor reactor engine bomber destroyer cruiser carrier
    helicopter glacier reservoir harbor corridor flower fiber polymer disorder parameter meter
    provider transistor generator transmitter filter adapter
    amplifier converter boiler skyscraper shelter beer dinner liquor mirror monitor sensor vector"""
)
"""They only end like words for people."""
TIMES = words(
    """january february march april may june july august september october november december monday tuesday
    wednesday thursday friday saturday sunday minute hour year month week day time today yesterday night
    morning afternoon evening century januari februari maart mei juni juli augustus oktober maandag dinsdag
    woensdag donderdag vrijdag zaterdag zondag jaar maand dag tijd eeuw"""
)
PLACES = words(
    """town city village commune municipality county district region province state country island river lake
    mountain park road street bridge station airport building church castle museum school college university
    hospital area suburb settlement community hamlet parish township neighborhood neighbourhood place site
    capital tower range valley stadium hotel peak volcano reserve department borough locality house"""
)
NAMED_THINGS = PLACES | words(
    """company firm organization organisation association agency club party band film movie song single album
    novel book play poem series show episode game program programme magazine newspaper journal network channel
    website language system software species genus festival event tournament competition award brand product
    ship project institution term title label opera drama comedy metal mineral fuel gas herb plant tree bird
    fish mammal insect fruit dish drink disease drug protein compound instrument device tool vehicle car
    aircraft process method technique theory sport dance holiday ceremony treaty law battle war planet
    moon asteroid galaxy league railway line highway port resort"""
)
"""A name that is said to be one of these is an "it"."""
MADE = words(
    """release publish locate situate found record direct write produce build establish design develop
    manufacture create construct compose distribute launch open headquarter edit film print issue"""
)
"""What is done to a work, a place or a firm, and not to a person."""
KINDS = words("species genus family type kind form variety breed series group class style piece set brand")
"""In "a species of moth found in Peru" it does not matter which noun is meant."""
MEN = words(
    """mr mr. sir lord king prince duke emperor pope man boy son father brother husband uncle nephew grandson
    businessman statesman nobleman clergyman"""
)
WOMEN = words(
    """mrs mrs. ms ms. miss dame lady queen princess duchess empress woman girl daughter mother sister wife
    aunt niece granddaughter actress businesswoman widow"""
)
THIRD_PERSON = words("he she it they his her its their hij zij ze het zijn haar hun")
