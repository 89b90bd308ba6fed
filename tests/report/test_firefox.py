"""A short tour in Firefox, over WebDriver BiDi. Playwright drives only its own build of Firefox."""

import itertools
import json
import subprocess

import pytest

from support.needs import need_module, need_program
from support.reports import AUDIT, DRAW_CHARTS, address


class Firefox:
    """One tab. `events` are what the page logged or asked for."""

    def __init__(self, socket):
        self.socket, self.numbers, self.events = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[self.tab])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(timeout=120)))["type"] == "event":
            event = answer["params"]
            if "request" not in event or not event["request"]["url"].startswith(("data:", "file:")):
                self.events.append(event)
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, script):
        expression = f"Promise.resolve({script.rstrip().rstrip(';')}).then((value) => JSON.stringify(value ?? null))"
        done = self.send("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def click(self, selector):
        self.run(f"document.querySelector({json.dumps(selector)}).click()")


@pytest.fixture
def firefox(tmp_path):
    program, client = need_program("firefox-esr", "ASCENDQL_FIREFOX"), need_module("websockets.sync.client")
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            listening = next(line for line in process.stderr if "WebDriver BiDi listening on" in line)
            with client.connect(f"{listening.split()[-1]}/session", proxy=None, open_timeout=120) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_firefox_chooses_a_rank_opens_a_row_zooms_switches_language_and_goes_back(job, firefox):
    firefox.send("browsingContext.navigate", context=firefox.tab, url=address(job), wait="complete")
    firefox.click('[data-table="ranks"] a')
    firefox.click('[data-table="operators"] .opener')
    firefox.click('[data-table="operators.shapes"] .opener')
    firefox.click('[data-focus="timeline.zoom_in"]')
    firefox.click('[data-focus="language"]')
    assert firefox.run("document.querySelector('#operators .scope').textContent") == "rank 1 · 整段采集"
    assert firefox.run("document.querySelectorAll('.card').length") == 1
    for width in (1366, 390):
        firefox.send("browsingContext.setViewport", context=firefox.tab, viewport={"width": width, "height": 768})
        firefox.run(DRAW_CHARTS)
        assert firefox.run(AUDIT) == [], width
    assert firefox.run("document.querySelector('#timeline .chart').layout.xaxis.range")[0] > 0
    firefox.run("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")
    assert firefox.run("document.documentElement.lang") == "en"
    assert firefox.events == []
