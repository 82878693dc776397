"""Random changes, Undos, reloads and restarts, after which screen, saved study and command must agree."""

import random

import pandas as pd
import pytest
from conftest import squares
from lxml import html

from subnat_gdi import InputError, analyse
from subnat_gdi.app.server import running
from subnat_gdi.report.page.report import report

from .user import TO_BE_TYPED, User

SEEDS, MOVES_BEFORE_RESTART, MOVES_AFTER = (1, 2), 5, 7
TOWNS = ["Alder", "Birch", "Cedar", "Dogwood", "Elmstead", "Firhill"]
SCHOOLS = "state,district,year,literacy_female,literacy_male,zeta_female,zeta_male,"
SCHOOLS += "population_female,population_male\n" + "".join(
    f"{'High' if n < 3 else 'Low'}land,{town},{year},{40 + 7 * n + year % 7},80,{9 + n},12,{900 + n},1000\n"
    for n, town in enumerate(TOWNS)
    for year in (2001, 2011)
)
WORK = "district,year,unemployment_female,unemployment_male\n"
WORK += "".join(f"{town},2011,{5 + n},7\n" for n, town in enumerate(TOWNS))
FILES = {
    "schools.csv": SCHOOLS,
    "work.csv": WORK,
    "towns.geojson": squares(district=[*TOWNS[:4], "Elmsted", "Zone 9"]).to_json(),
}
STEPS = ["files", "reading", "reading", "places", "meaning", "meaning", "gdi", "plan", "plan", "report"]
USABLE = "main [data-act]:not([data-act=example], [data-act=download], :disabled)"
USABLE += ":not(:has(:is(select, input):disabled))"
TYPED = {"number": ["", "0", "2", "40", "1,000", "x"], "text": ["", "2011", "Pay <b>"]}
# What each control that acts at once shows to the eye, which is not always what the server wrote.
SHOWN = """() => Object.fromEntries(
    [...document.querySelectorAll("[data-at-once] :is(input, select), input[data-act]")].map((one) => [
        one.id, one.type === "checkbox" ? one.checked : one.selectedOptions?.[0].text ?? one.value,
    ]))"""


def blocks_of(page):
    return html.fromstring(page).xpath("//script[@data-block]/text()")


class Walk:
    """`steps` and `position` are what the history must be, if each change is one step."""

    def __init__(self, seed, user, files, home):
        self.random, self.user, self.page, self.files = random.Random(seed), user, user.page, files
        self.file = home / user.key / "study.toml"
        user.choose(*files)
        self.steps, self.position = ['language = "en"\n', self.file.read_text("utf-8")], 1

    def note_change(self):
        if (text := self.file.read_text("utf-8")) != self.steps[self.position]:
            assert self.page.is_hidden("#refusal")
            self.steps[self.position + 1 :], self.position = [text], self.position + 1

    def move(self, by):
        button, is_possible = "#undo" if by < 0 else "#redo", 0 <= self.position + by < len(self.steps)
        assert self.page.is_enabled(button) == is_possible
        if is_possible:
            self.user.click(button)
            self.position += by
        assert self.file.read_text("utf-8") == self.steps[self.position]

    def any_of(self, elements):
        return elements.nth(self.random.randrange(count)) if (count := elements.count()) else None

    def change(self):
        user = self.user
        if user.has("#step-files"):
            user.go(self.random.choice(STEPS))
        if link := self.any_of(self.page.locator(".sheet a, #unjoined a.button")):
            link.click()
            user.wait()
        self.page.eval_on_selector_all("main details", "(folds) => folds.forEach((one) => (one.open = true))")
        if control := self.any_of(self.page.locator(USABLE)):
            self.use(control)
            self.note_change()

    def use(self, control):
        inputs = control.locator("[data-given]").all()
        is_at_once = control.get_attribute("data-at-once") is not None
        for one in inputs:
            if (kind := one.get_attribute("data-given")) == "choice":
                one.select_option(label=self.any_of(one.locator("option:not([disabled])")).text_content())
            elif kind == "ticks":
                self.any_of(one.locator("input")).click()
            else:
                one.fill(self.random.choice(TYPED[kind]))
                if is_at_once:
                    one.press("Enter")
        if not is_at_once:
            (control.locator("button") if inputs else control).click()
        self.user.wait()

    def reload(self):
        """A reload is made from the saved study alone, so it shows whether the screen agreed with that."""
        shown = self.page.evaluate(SHOWN)
        self.page.reload()
        self.user.wait()
        assert self.page.evaluate(SHOWN) == shown

    def wander(self, moves):
        for _ in range(moves):
            if (roll := self.random.random()) < 0.25:
                self.move(-1 if roll < 0.15 else 1)
            else:
                self.change()
            if self.random.random() < 0.3:
                self.reload()

    def reopen(self, address):
        key = self.user.key
        self.user.open(address)
        with self.page.expect_navigation():
            self.page.click(f"#studies a[href*='{key}']")
        self.user.wait()

    def lead_on(self):
        """Where there is no report, the command refuses too, and the screen's own ways out lead to one."""
        user = self.user
        for _ in range(8):
            if user.has("#step-report"):
                user.go("report")
                if user.has("#report"):
                    return
            with pytest.raises(InputError):
                analyse(self.file)
            if user.has(".problem"):
                user.click(".problem button[data-act] >> nth=-1")
            else:
                user.choose(*self.files)
            self.note_change()
        pytest.fail(f"no control leads on from:\n{user.text('main')}")

    def compare_with_command(self):
        self.lead_on()
        results, tab = analyse(self.file), self.user.another_tab()
        frame = self.page.frame_locator("#report")
        frame.locator("html[data-ready=true]").wait_for(state="attached")
        shown = frame.locator("script[data-block]").all_text_contents()
        assert shown == blocks_of(report(results._outcome))
        assert not TO_BE_TYPED.search(frame.locator("body").inner_text())
        for name in {"gpi", "shortlist", "allocation", "join"} & set(results.tables):
            ours, theirs = tab.result(name), results.table(name).reset_index(drop=True)
            figures = list(theirs.select_dtypes("float"))
            pd.testing.assert_frame_equal(ours[figures].astype(float), theirs[figures])


def test_the_screen_the_saved_study_and_the_command_agree(browser, server, write, tmp_path):
    """The walks begin on a server of their own. That is stopped, and they go on with another."""
    files, walks = [write(text, name) for name, text in FILES.items()], []
    with running() as first:
        for seed in SEEDS:
            walks.append(
                Walk(seed, User(browser, first.address, tmp_path), files, first.workspaces.home.path)
            )
            walks[-1].wander(MOVES_BEFORE_RESTART)
    for walk in walks:
        walk.reopen(server.address)
        walk.move(-1)
        walk.wander(MOVES_AFTER)
        walk.compare_with_command()
        walk.page.close()
        assert walk.user.faults == [] and len(walk.steps) > 3
