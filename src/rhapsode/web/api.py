"""The HTTP routes. Costly work waits `in_turn`, and a model's then waits in the job queue."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi import Request as Http
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from rhapsode import revising
from rhapsode.checking import check
from rhapsode.core.ear import Ear
from rhapsode.core.mended import MendRequest
from rhapsode.core.poem import Listener
from rhapsode.core.request import Request, parse_request
from rhapsode.core.to_check import TextToCheck
from rhapsode.feedback.learning import progress
from rhapsode.feedback.records import Origin
from rhapsode.languages import LANGUAGES, RATED, options_of
from rhapsode.web import schemas, views
from rhapsode.web.routing import POEM, Owner, Served, Visitor, fails, queued
from rhapsode.web.turns import in_turn
from rhapsode.web.waiting import EventStream, cancel_on_leaving

_ALTERNATIVES = 5
_READERS_SHARE = 4
"""A link may be opened by a whole class at once."""

router = APIRouter(tags=["poems"])


@router.post(
    "/api/poems",
    responses={200: {"content": {"text/event-stream": {}}}, **fails(422, 429, 502, 503)},
    **POEM,
)
async def write_poem(
    request: Request, http: Http, service: Served, owner: Owner, revises: str | None = None
) -> Any:
    """Write and store a poem. With `Accept: text/event-stream`, `queued`, `idea` and `line`
    events come first, and then one `poem` or `error` event. `revises` is the id of a poem that this
    one is a new version of."""
    origin = Origin(owner, revises)
    if "text/event-stream" not in http.headers.get("accept", ""):
        stored = await queued(http, lambda: service.write(request, origin=origin))
        return await run_in_threadpool(views.for_author, stored)
    stream = EventStream()
    listener = Listener(on_line=stream.on_line, on_idea=stream.on_idea)
    job = await in_turn(http, lambda: service.write(request, listener, origin=origin))
    cancel_on_leaving(http, job)
    return StreamingResponse(
        stream.follow(job, service.jobs, views.for_author),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},  # Or nginx would hold the lines back.
    )


@router.get("/api/poems/{id}", responses=fails(404, 422, 429, 503), **POEM)
async def read_poem(id: str, http: Http, service: Served, visitor: Visitor, owner: Owner) -> Any:
    """A stored poem, with its title, form and stars. Only its maker's key opens the brief."""
    stored = await run_in_threadpool(service.store.poem, id, visitor, owner)
    return await in_turn(http, lambda: views.for_asker(stored), _READERS_SHARE)


@router.post("/api/poems/{id}/rating", responses=fails(404, 422, 503))
def rate_poem(
    id: str, rating: schemas.Stars, service: Served, visitor: Visitor, owner: Owner
) -> schemas.Stars:
    """Rate a poem. This replaces your earlier rating of it."""
    service.store.rate(id, visitor, rating.stars, owner)
    return rating


@router.post("/api/poems/{id}/revisions", responses=fails(404, 422, 429, 503), **POEM)
async def revise_poem(
    id: str, revision: schemas.Revision, http: Http, service: Served, visitor: Visitor, owner: Owner
) -> Any:
    """Store a copy with another title or other lines. The original never changes. Anyone with
    the link may do this, so only its maker's copy has the brief."""
    stored = await run_in_threadpool(service.store.poem, id)

    def revise() -> dict[str, Any]:
        title, lines = stored.title, revision.lines
        # An emptied title is kept as "", so that the topic which it hid stays hidden.
        if revision.title or (title and revision.title is not None):
            title = revision.title
        old, ear = views.poem_of(stored), Ear.of(stored.settings)
        new = old if lines is None else revising.with_lines(old, lines, ear)
        poem = stored.poem if new is old else new.to_dict()
        view = views.for_asker(service.store.add_revision(id, title, poem, visitor, owner))
        # Warnings about new lines come from the lines alone.
        return view if poem == stored.poem else view | {"warnings": poem["warnings"]}

    return await in_turn(http, revise)


@router.post("/api/poems/{id}/check", responses=fails(404, 422, 429, 503))
async def try_line(id: str, trial: schemas.Trial, http: Http, service: Served) -> revising.Verdict:
    """Whether one line of a possible revision scans and rhymes. Stores nothing."""
    stored = await run_in_threadpool(service.store.poem, id)
    poem, ear = views.poem_of(stored), Ear.of(stored.settings)
    return await in_turn(http, lambda: revising.judge_line(poem, trial.lines, trial.line, ear))


@router.post(
    "/api/alternatives", responses=fails(422, 429, 502, 503), response_model_exclude_unset=True
)
async def other_lines(gap: schemas.Gap, http: Http, service: Served) -> schemas.Alternatives:
    """Up to five lines for one position in a poem."""
    lines = await queued(http, lambda: service.alternatives(gap.request, gap.line, _ALTERNATIVES))
    return schemas.Alternatives.of(lines)


@router.post("/api/rhymes", responses=fails(422, 429, 503))
async def other_rhymes(gap: schemas.Gap, http: Http, service: Served) -> schemas.RhymeWords:
    """Words that could end one line of an English poem, the nearest to its topic first."""
    found = await in_turn(http, lambda: service.rhymes(gap.request, gap.line))
    return schemas.RhymeWords(words=[schemas.RhymeWord(**vars(rhyme)) for rhyme in found])


@router.post("/api/check", responses=fails(422, 429))
async def check_text(body: TextToCheck, http: Http) -> dict[str, Any]:
    """What `rhapsode check --json` prints."""
    return await in_turn(http, lambda: check(**dict(body)).to_dict())


@router.post("/api/mend", responses=fails(422, 429, 502, 503))
async def mend_text(body: MendRequest, http: Http, service: Served) -> dict[str, Any]:
    """What `rhapsode mend --json` prints. Stores nothing."""
    return (await queued(http, lambda: service.mend(body))).to_dict()


@router.get("/api/defaults", responses=fails(503))
def default_style(service: Served) -> dict[str, float]:
    """The default style: each slider's value."""
    return service.store.defaults().style


@router.get("/api/options", responses=fails(503))
def supported_options(service: Served) -> schemas.Options:
    """The forms, sliders and options of each language, the defaults' version, and any writer."""
    languages, chat = {}, service.poet.chat
    for code, language in LANGUAGES.items():
        style = service.defaults(language).style
        languages[code] = schemas.Support(
            unit=language.unit,
            forms=[form.name for form in language.forms],
            titles={form.name: form.titles for form in language.forms},
            sliders={name: style[name] for name in language.sliders},
            options=options_of(language, has_writer=chat is not None),
            offers_lines=language.next_line is not None,
            mends=language.mend is not None,
        )
    writer = (
        None
        if chat is None
        else schemas.OutsideWriter(model=chat.named_model, host=chat.host, is_local=chat.is_local)
    )
    version = service.store.defaults().version
    return schemas.Options(languages=languages, defaults_version=version, writer=writer)


@router.get("/api/effort")
def efforts(service: Served) -> schemas.Efforts:
    """The default effort, and how far the best effort's model has been downloaded."""
    needs = {code: each.best_needs() for code, each in LANGUAGES.items() if each.best_needs}
    return schemas.Efforts(default=service.effort or "quick", best_needs=needs)


@router.get("/api/learning", responses=fails(429, 503))
async def learning(http: Http, service: Served) -> schemas.Learning:
    """How far the ratings are from being able to change the defaults."""
    version, needed = await in_turn(http, lambda: progress(service.store))
    return schemas.Learning(version=version, needed=needed)


@router.post("/api/comparisons", responses=fails(409, 422, 429, 503))
async def compare(body: schemas.Topic, http: Http, service: Served) -> schemas.Comparison:
    """Two English quatrains on the same rhyme words, under the last two defaults, unlabelled."""
    request = parse_request({"topic": body.topic, "language": RATED.code})
    comparison_id, pair = await queued(http, lambda: service.compare(request))
    return schemas.Comparison(id=comparison_id, poems=[str(poem) for poem in pair])


@router.post("/api/comparisons/{id}/choice", responses=fails(404, 422, 503))
def choose(id: str, body: schemas.Choice, service: Served) -> schemas.Outcome:
    """Record a preference, and learn which poem was which. Only the first choice counts."""
    newer, version = service.store.choose(id, body.choice)
    tally = service.store.tallies()[version]
    return schemas.Outcome(newer=newer, version=version, wins=tally.newer, losses=tally.older)


@router.get(
    "/healthz", responses={503: {"model": schemas.Health, "description": "Loading, or failed."}}
)
async def health(response: Response, service: Served) -> schemas.Health:
    """200 once it can write. It touches neither the queue's thread nor the database."""
    status = service.status
    response.status_code = 200 if status == "ready" else 503
    languages = dict.fromkeys(LANGUAGES, status) if service.poet.chat else service.languages
    return schemas.Health(status=status, languages=languages, jobs=len(service.jobs))
