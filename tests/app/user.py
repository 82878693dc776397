"""Someone at a browser, who only clicks and types."""

import re
import zipfile

import pandas as pd
from conftest import says

from .tab import Tab

TO_BE_TYPED = re.compile(r"--[a-z]{2}|\[\[?[a-z]+[].]|[a-z] = |\.toml")
# The words of the screen, once the page is idle. A sheet's cells are the user's own.
_WORDS = """async () => {
    while (document.body.hasAttribute("aria-busy"))
        await new Promise((go, fail) => {
            new MutationObserver(go).observe(document.body, { attributes: true });
            setTimeout(fail, 120000, new Error("The page is still busy."));
        });
    const worded = document.querySelectorAll("main :is(p, li, label, button, option, #refusal)");
    return [...worded].map((one) => one.textContent).join(" ");
}"""


def _without_pictures(route):
    """They are slow to draw. A test that wants them goes to the downloads before it takes any."""
    (route.abort if route.request.post_data_json["content"]["name"].endswith(".png") else route.continue_)()


class User:
    def __init__(self, browser, address, folder, locale="en-GB"):
        self.page, self.folder = browser.new_page(locale=locale), folder
        self.page.set_default_timeout(120_000)
        self.faults, self.requests = [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.open(address)

    def open(self, address):
        self.address = address
        self.page.goto(address)

    def wait(self):
        """Until the screen has followed. It may show nothing that is for typing in a terminal or a study."""
        words = self.page.evaluate(_WORDS)
        assert not TO_BE_TYPED.search(words) and not says(words, "app.failed"), words

    def choose(self, *paths, chooser="#chooser"):
        self.page.set_input_files(chooser, paths)
        self.wait()

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.wait()

    def press(self, words):
        self.click(f":is(button, a, summary, label):has-text({words!r}):visible")

    def go(self, step):
        self.click(f"#step-{step}")

    def pick(self, control, words, position=1):
        self.page.select_option(f"#{control}-{position}", label=words)
        self.wait()

    def tick(self, control, words):
        self.page.locator(f"#{control}").get_by_label(words, exact=True).click()
        self.wait()

    def type(self, control, text):
        self.page.fill(f"#{control}-1", text)
        self.page.press(f"#{control}-1", "Enter")
        self.wait()

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())

    def has(self, selector):
        return bool(self.page.locator(selector).count())

    def download(self, name):
        if not self.page.url.endswith("/downloads"):
            self.page.route("**/do/make", _without_pictures)
            self.go("downloads")
        with self.page.expect_download() as started:
            self.page.click(f'a[href$="{name}"]')
        path = self.folder / "downloads" / started.value.suggested_filename
        started.value.save_as(path)
        self.wait()
        return path

    def results(self, *names):
        with zipfile.ZipFile(self.download("tables.zip")) as tables:
            return [pd.read_csv(tables.open(f"{name}.csv"), dtype={"unit": str}) for name in names]

    @property
    def key(self):
        return self.page.url.split("/")[-2]

    def another_tab(self):
        """For a look at the study and its results that leaves this tab where it is."""
        return Tab(self.address, self.key)
