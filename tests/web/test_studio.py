"""The studio in Chromium, against a real server and model."""

import re
import shutil
import threading
from pathlib import Path

from playwright.sync_api import expect

from rhapsode import check
from rhapsode.core import catalogue
from rhapsode.core.request import Request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.language import ENGLISH
from rhapsode.poet import Poet
from tests import verse_checker as judge
from tests.feedback.samples import COUPLET, add_poem, make_poem
from tests.web.browsing import PHONE, assert_accessible_on_a_phone, field, press, verses
from tests.web.servers import PATIENCE, eventually, occupied, serving


def ends(lines):
    return [ENGLISH.end_word(line) for line in lines]


def test_write_lock_rewrite_rate_and_undo(visit, client):
    page = visit()
    page.get_by_role("textbox", name="Topic").fill("ocean")
    page.get_by_text("Bold").click()
    press(page, "Write")
    first = verses(page, 1)
    assert len(first) == 4

    press(page, "Lock line 2")
    press(page, "Rewrite unlocked lines")
    second = verses(page, 2)
    assert second[1] == first[1] and second != first

    page.get_by_text("Style", exact=True).click()
    page.get_by_label("Short to long words").fill("1")
    press(page, "Rewrite with the same rhyme words")
    third = verses(page, 3)
    assert ends(third) == ends(second) and third[1] == first[1] and third != second
    expect(page.locator("#drafts .settings").first).to_contain_text("Bold · Short to long words +1")

    press(page, "4 of 5 stars")
    expect(page.locator("#stars .lit")).to_have_count(4)
    *_, before, rated = client.service.store.log()
    assert (rated.stars, rated.poem["style"]["word-length"], rated.poem["diversity"]) == (4, 1, 0.6)
    assert rated.rhyme_hash == before.rhyme_hash

    press(page, "Undo")
    assert verses(page, 3) == second
    expect(page.get_by_label("Short to long words")).to_have_value("0")
    page.locator("#drafts button").last.click()
    page.reload()
    assert verses(page, 3) == first


def test_revise_one_line_in_three_ways(visit, couplet):
    page = visit(couplet)
    press(page, COUPLET[1])
    own, verdict = page.get_by_label("Your own line 2"), page.locator(".reviser > .note")
    own.fill("Elephants wander")
    expect(verdict).to_contain_text("Does not scan. Does not rhyme with “see”.")
    own.fill("The swallows gather in the apple tree.")
    expect(verdict).to_contain_text("Scans. Rhymes with “see”.")
    own.press("Enter")
    assert verses(page, 2) == [COUPLET[0], "The swallows gather in the apple tree."]
    expect(page.get_by_label("Lock line 2")).to_have_attribute("aria-pressed", "true")

    page.locator("#lines .text").last.click()
    press(page, "Other lines")
    offered = page.locator(".choices button").last.text_content()
    page.locator(".choices button").last.click()
    assert verses(page, 3) == [COUPLET[0], offered]

    page.locator("#lines .text").last.click()
    press(page, "Other rhyme words")
    word = page.locator(".choices button").first.text_content()
    page.locator(".choices button").first.click()
    assert ends(verses(page, 4)) == ["see", word]


def test_lines_show_before_the_poem_is_finished(visit, client, monkeypatch):
    store, release = client.service.store, threading.Event()
    save = store.add_poem
    monkeypatch.setattr(store, "add_poem", lambda *poem: release.wait(PATIENCE) and save(*poem))
    page = visit()
    page.keyboard.type("rain\n")
    try:
        expect(page.locator("#sheet[aria-busy] .text").nth(3)).not_to_be_empty()
        expect(page.locator("#status")).to_have_text("Writing…")
    finally:
        release.set()
    assert len(verses(page, 1)) == 4


def test_the_idea_shows_while_the_poem_is_written(visit, database, ideas_model, monkeypatch):
    with serving(Poet({"en": ideas_model}), database=database, wait=False) as server:
        store, release = server.service.store, threading.Event()
        save = store.add_poem
        monkeypatch.setattr(store, "add_poem", lambda *poem: release.wait(PATIENCE) and save(*poem))
        page = visit(server=server)
        page.keyboard.type("rain\n")
        idea = field(page, "The idea behind it")
        try:
            expect(idea).to_have_value("rain")
            expect(idea).to_be_disabled()
        finally:
            release.set()
        expect(idea).to_be_editable()


def test_stress_marks_and_rhyme_letters(visit, couplet):
    page = visit(couplet)
    mark = "beat => getComputedStyle(beat, '::before').content"
    beats = page.locator(".line").first.locator(".beat")
    assert beats.first.evaluate(mark) == "none"
    expect(page.locator(".rhyme").first).to_be_hidden()
    page.get_by_role("checkbox", name="Stress", exact=True).check()
    page.get_by_role("checkbox", name="Rhyme", exact=True).check()
    assert beats.first.evaluate(mark) != "none" and "".join(beats.all_text_contents()) == "oeeee"
    assert page.locator(".rhyme").all_inner_texts() == ["A", "A"]


def test_the_author_keeps_the_brief_and_a_reader_never_gets_it(visit, client):
    page = visit()
    page.get_by_role("textbox", name="Topic").fill("ocean")
    page.get_by_text("Words", exact=True).click()
    page.get_by_label("Details to draw on").fill("a private note")
    press(page, "Write")
    lines = verses(page, 1)
    page.get_by_label("Title").fill("For Ann")
    press(page, "Copy link")
    expect(page.locator("#status")).to_contain_text("Link copied")
    link = page.evaluate("navigator.clipboard.readText()")
    page.reload()
    expect(page.locator("#drafts .settings")).to_contain_text("a private note")
    page.get_by_label("Title").fill("")
    page.get_by_label("Title").blur()
    expect(page.get_by_label("Title")).to_have_value("ocean")

    reader = visit(link.removeprefix(client.url))
    assert verses(reader, 1) == lines
    assert "private" not in reader.evaluate("JSON.stringify(localStorage)")
    press(reader, "Rewrite unlocked lines")
    assert len(verses(reader, 2)) == len(lines)


def test_title_copy_download_link_and_card(visit, couplet, client):
    page = visit(couplet)
    title = "<img src=x onerror=alert(1)> & Co"
    page.get_by_label("Title").fill(title)
    press(page, "Copy link")
    expect(page.locator("#status")).to_contain_text("Link copied")
    link = page.evaluate("navigator.clipboard.readText()")
    press(page, "Copy")
    expect(page.locator("#status")).to_have_text("Poem copied.")
    whole = f"{title}\n\n{COUPLET[0]}\n{COUPLET[1]}\n"
    assert page.evaluate("navigator.clipboard.readText()") == whole
    with page.expect_download() as download:
        press(page, "Download")
    assert Path(download.value.path()).read_text() == whole

    reader = visit(link.removeprefix(client.url), script="print = () => (document.title = 'sent')")
    assert verses(reader, 1) == list(COUPLET) and reader.locator("img").count() == 0
    expect(reader.get_by_label("Title")).to_have_value(title)
    press(reader, "Print card")
    expect(reader).to_have_title("sent")
    reader.emulate_media(media="print")
    assert reader.locator("body").inner_text().split() == " ".join(COUPLET).split()


def test_reading_aloud_uses_only_a_voice_on_the_device(visit, couplet):
    # Headless Chromium has no voices, so the test supplies the browser's side.
    script = """
        window.voices = [{lang: "en-US", localService: false}];
        window.spoken = [];
        speechSynthesis.getVoices = () => voices;
        speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
        window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    """
    page = visit(couplet, script)
    press(page, "Read aloud")
    expect(page.locator("#status")).to_contain_text("no installed voice")
    page.evaluate("voices.push({lang: 'en-GB', localService: true})")
    press(page, "Read aloud")
    expect(page.locator("#read")).to_have_text("Stop reading")
    assert page.evaluate("spoken") == list(COUPLET)


def test_no_failure_loses_the_draft(visit, couplet, client):
    page = visit(couplet)

    def expect_failure(message, where="#error"):
        expect(page.locator(where)).to_contain_text(message)
        expect(page.locator("#lines .text")).to_have_text(list(COUPLET))

    with occupied(client.service):
        press(page, "Rewrite unlocked lines")
        expect(page.locator("#status")).to_contain_text("1 ahead")
        expect(page.locator("#rewrite")).to_be_disabled()
        press(page, "Stop")
        expect_failure("Stopped.", "#status")
        eventually(lambda: client.health()["jobs"] == 1)
        for _ in range(2):
            client.service.jobs.submit(lambda _: None)
        press(page, "Write")
        expect_failure("The server is busy")

    page.get_by_text("Shape", exact=True).click()
    field(page, "Meter").fill("waltz")
    press(page, "Write")
    expect_failure("Unknown meter “waltz”", "label:has([name=meter]) + .problem")
    expect(field(page, "Meter")).to_be_focused()
    expect(page.locator(".problem")).to_be_in_viewport()

    page.context.set_offline(True)
    press(page, COUPLET[1])
    page.keyboard.type(" My own words\n")
    expect_failure("cannot be reached")
    expect(page.get_by_label("Your own line 2")).to_have_value(f"{COUPLET[1]} My own words")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    assert verses(page, 2)[1].endswith("My own words")


def test_the_page_waits_for_a_model_that_is_loading(visit, client):
    client.service.languages["en"] = "loading"
    page = visit()
    page.keyboard.type("rain\n")
    expect(page.locator("#sheet[aria-busy]")).to_be_visible()
    expect(page.locator("#status")).to_contain_text("Loading the models")
    client.service.languages["en"] = "ready"
    assert len(verses(page, 1)) == 4


def test_by_keyboard_on_a_dark_phone(visit):
    page = visit(viewport={"width": 360, "height": 740}, color_scheme="dark")

    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.ariaLabel") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {name}")

    page.keyboard.type("snow\n")
    first = verses(page, 1)
    tab_to("Lock line 1")
    tab_to(first[0])
    expect(page.get_by_label("Your own line 1")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Escape")
    tab_to("5 of 5 stars")
    expect(page.locator("#stars .lit")).to_have_count(5)
    page.keyboard.press("Control+Enter")
    verses(page, 2)
    page.keyboard.press("Control+z")
    assert verses(page, 2) == first
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def test_the_interface_and_the_controls_follow_their_languages(visit):
    page = visit(locale="zh-CN")
    expect(page.locator("#write")).to_have_text("写诗")
    for summary in page.locator("#desk summary").all():
        summary.click()
    captions = page.locator(
        "#desk label:visible > span, [data-text]:visible:not(#interface-language)"
    ).all_inner_texts()
    assert captions and not [caption for caption in captions if re.search("[a-z]", caption)]
    press(page, "English")
    for topic, english in [("故乡", False), ("home", True)]:
        page.get_by_role("textbox", name="Topic").fill(topic)
        for name in ("Meter", "Alliteration", "Pronunciations"):
            expect(page.locator("#desk").get_by_label(name)).to_be_visible(visible=english)
        expect(page.get_by_label("Sampler")).to_be_visible(visible=not english)
        forms = page.locator("#desk [name=form] option").all_text_contents()
        assert ("Sonnet" in forms) == english


def test_write_and_rewrite_in_chinese(visit, client, tiny_poet, monkeypatch):
    # The shipped Chinese model, beside the tiny English one.
    monkeypatch.setitem(tiny_poet._writers, "zh", Poet().load("zh"))
    client.service.languages["zh"] = "ready"
    client.service.store.set_defaults({"topical": 0.75}, "learned from English", after=0)
    page = visit()
    page.keyboard.type("故乡\n")
    first = verses(page, 1)
    press(page, "Lock line 1")
    press(page, "Rewrite unlocked lines")
    second = verses(page, 2)
    assert len(second) == len(first) and second[0] == first[0]
    expect(page.locator("#lines")).to_have_attribute("lang", "zh-Hans")
    assert {entry.poem["style"]["topical"] for entry in client.service.store.log()} == {0.5}

    press(page, "Bring my own poem")
    field(page, "Your poem").fill("我想起故乡的那条小河\n还有你\n\n风从很远的地方来\n又走了")
    press(page, "Make a card")
    own = verses(page, 3)
    press(page, "Lock line 1")
    press(page, "Rewrite unlocked lines")
    rewritten = verses(page, 4)
    assert (rewritten[0], len(rewritten)) == (own[0], 4)
    expect(page.locator("#lines .new-stanza .text")).to_have_text([rewritten[2]])


def test_a_refrain_changes_everywhere_at_once(visit, client, monkeypatch):
    # The page sends no seed.
    monkeypatch.setattr("rhapsode.poet._seed", lambda request: 1)
    page = visit(f"/p/{client.write(form='villanelle')['id']}")
    first = verses(page, 1)
    page.locator("#lines .text").nth(5).click()
    press(page, "Other lines")
    page.locator(".choices button").first.click()
    second = verses(page, 2)
    assert [index for index, line in enumerate(second) if line != first[index]] == [0, 5, 11, 17]
    press(page, "Rewrite with the same rhyme words")
    assert ends(verses(page, 3)) == ends(second)


def test_a_chinese_line_is_checked_for_rhyme_alone(visit, client):
    store = client.service.store
    poem = make_poem("月", ["床前明月光", "疑是地上霜"], language="zh")
    stored = store.add_poem(Request(topic="月", scheme="AA"), poem, store.defaults())
    page = visit(f"/p/{stored.id}")
    press(page, "疑是地上霜")
    expect(page.locator(".reviser > .note")).to_have_text("Rhymes with “光”.")
    page.get_by_label("Your own line 2").fill("举头望明月")
    expect(page.locator(".reviser > .note")).to_have_text("Does not rhyme with “光”.")
    expect(page.get_by_role("button", name=re.compile("rhyme words"))).to_have_count(0)


def test_a_blind_comparison(visit, client):
    page, store = visit(**PHONE), client.service.store
    for stars, style in enumerate((DEFAULT_STYLE, DEFAULT_STYLE | {"sentiment": 1}), 1):
        store.rate(add_poem(store, style=style).id, "local", stars)
    press(page, "Compare defaults")
    expect(page.locator("#teaching")).to_contain_text("at least 19 more")
    page.keyboard.press("Escape")
    store.set_defaults({"sentiment": 0.25}, "a test", after=0)
    press(page, "Compare defaults")
    expect(page.locator("#compare input")).to_be_focused()
    page.keyboard.type("rain\n")
    expect(page.locator("#pair article")).to_have_count(2)
    assert_accessible_on_a_phone(page)
    expect(page.locator("#pair")).not_to_contain_text("defaults (")
    page.locator("#pair button").first.click()
    expect(page.locator("#pair")).to_contain_text("New defaults (version 1)")
    won = "✓ New" in page.locator("#pair").inner_text()
    assert vars(client.service.store.tallies()[1]) == {"newer": won, "older": not won}


def test_storage_from_a_newer_studio_is_left_alone(visit, couplet):
    page = visit(couplet, "localStorage['rhapsode.format'] = 2")
    assert verses(page, 1) == list(COUPLET)
    expect(page.locator("#notice")).to_contain_text("newer Rhapsode")
    assert page.evaluate("({...localStorage})") == {"rhapsode.format": "2"}


def test_the_api_reference_lists_every_route(visit, client):
    page = visit("/docs")
    shown = page.locator(".opblock-summary-path").evaluate_all(
        "all => all.map(a => a.dataset.path)"
    )
    paths = client.get("/openapi.json").json()["paths"]
    assert set(shown) == set(paths) > {"/api/poems", "/alexa"}
    page.locator(".opblock-summary-control").first.click()
    expect(page.locator(".opblock.is-open")).to_contain_text("the sea at night")


def test_rhyme_royal_needs_one_data_file_and_its_poems_outlive_it(
    visit, client, tmp_path, monkeypatch, request
):
    folder = shutil.copytree(catalogue.FOLDER, tmp_path / "forms")
    file = folder / "en" / "rhyme-royal.toml"
    file.write_text(
        'titles = { en = "Rhyme royal" }\nscheme = "ABABBCC"\nmeters = ["iambic pentameter"]\n'
    )
    monkeypatch.setattr(catalogue, "FOLDER", folder)
    catalogue.shipped_forms.cache_clear()
    request.addfinalizer(catalogue.shipped_forms.cache_clear)

    page = visit()
    page.get_by_role("textbox", name="Topic").fill("ocean")
    page.locator("#desk [name=form]").select_option(label="Rhyme royal")
    press(page, "Write")
    first = verses(page, 1)
    assert judge.faults(first, [judge.iambic(5)] * 7, "ABABBCC") == []
    assert check("\n".join(first)).form == "rhyme-royal"
    swapped = check("\n".join([*first[:4], first[5], first[4], first[6]]), form="rhyme-royal")
    assert [problem.kind for problem in swapped.lines[4].problems] == ["rhyme"]

    file.unlink()
    catalogue.shipped_forms.cache_clear()
    page = visit(page.url.removeprefix(client.url))
    assert verses(page, 1) == first
    for number in range(1, 7):
        press(page, f"Lock line {number}")
    press(page, "Rewrite unlocked lines")
    second = verses(page, 2)
    assert second[:6] == first[:6]
    assert judge.faults(second, [judge.iambic(5)] * 7, "ABABBCC") == []
