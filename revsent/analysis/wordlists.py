"""English words that cannot be what a review is about. Other languages rely on frequency alone."""

# Words that hold a phrase together, and may stand only inside one.
GLUE = frozenset(
    """a an the this that these those my our your their his her its i we you he she it they me us
    him them i'm i've i'd i'll we're we've we'd we'll you're you've you'll you'd it's that's there's
    they're they've he's she's what's who's am is are was were be been being have has had having do
    does did will would can could should may might must shall and or but so if then than as because
    when while where what which who whom why how of to for with from by at about into onto after
    before during until since between through against per via there here also just very really quite
    such even only still already again ever always almost some any all both each every other another
    either much many more most less few lot lots own same too up down out off over back in on away
    not no never nothing none nobody nor neither without don't doesn't didn't isn't aren't wasn't
    weren't won't wouldn't can't couldn't shouldn't hasn't haven't hadn't ain't u ur im rt s t etc
    oh ok yes please now though although however whether else yet once""".split()
)
# The glue that can open a phrase (`on hold`, `no refund`) or close one (`hung up`).
OPENERS = frozenset(
    "on no not never too without doesn't didn't won't wouldn't can't couldn't".split()
)
CLOSERS = frozenset("up down out off back".split())

# Verdicts and filler: they say how someone feels, and not what about.
VERDICTS = frozenset(
    """good great best better excellent amazing awesome wonderful fantastic perfect perfectly lovely
    love loved loves loving like liked likes nice fine superb outstanding fabulous brilliant
    incredible enjoy enjoyed enjoying enjoyable happy pleased glad satisfied impressed favorite
    favourite recommend recommended recommending highly definitely absolutely totally completely
    extremely thank thanks thx appreciate appreciated kudos cool well worth bad worse worst terrible
    horrible awful poor hate hated sucks suck sucked disappointed disappointing disappointment
    unacceptable ridiculous frustrating frustrated annoying waste wasted avoid unfortunately sad
    sadly sorry pathetic disgusting useless garbage junk crap mediocre average okay beware nightmare
    star stars experience thing things something anything everything someone anyone everyone way
    ways time times day days one two three first last next get gets got getting go goes going went
    gone make makes made making say says said tell told think thought know knew want wanted need
    needed see saw seen seem seems seemed look looks looked looking come came take took give gave
    given try tried trying use used using buy bought purchase purchased product item review reviews
    far sure guys people actually probably maybe pretty bit little overall forward wait elsewhere
    somewhere anywhere let put keep stay stayed staying place rather least able new today finally
    needless longer enough feel feels felt job worries rock seriously literally pleasantly
    surprised""".split()
)
